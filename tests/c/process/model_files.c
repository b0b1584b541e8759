// Running out of memory while a model's file is read.
#include "c/process/shortage.h"

#include <foveal/cascade_xml.h>

#include <limits.h>
#include <stdio.h>

static const char xml[] =
    "<opencv_storage><model><stageType>BOOST</stageType><featureType>ICF</featureType>"
    "<width>32</width><height>64</height><shrinkage>4</shrinkage>"
    "<octaves><_><scale>0</scale><weaks>1</weaks><trees><_><treeThreshold>0</treeThreshold>"
    "<internalNodes>1 2 0 5. 0 -1 0 6. -2 -3 0 7.</internalNodes>"
    "<leafValues>-1. -1. -1. 2.</leafValues></_></trees>"
    "<features><_><channel>6</channel><rect>0 0 8 16</rect></_></features>"
    "</_></octaves></model></opencv_storage>";

static char path[PATH_MAX];

static void save(const void *bytes, size_t size)
{
    FILE *file = fopen(path, "we");
    REQUIRE(file);
    const size_t written = fwrite(bytes, 1, size, file);
    REQUIRE(fclose(file) == 0 && written == size);
}

static void load(workbench *bench, int any_format)
{
    fov_cascade *model = NULL;
    bench->status = (any_format ? fov_cascade_load_any : fov_cascade_load)(path, &model);
    bench->hash = model ? (uint64_t)fov_cascade_describe(model)->trees : 0;
    fov_cascade_release(&model);
}

TEST(memory_can_run_out_while_a_model_is_read)
{
    snprintf(path, sizeof path, "%s/model", temporary_folder());
    sweep what = {workbench_on(NULL), &(workload){"load", load}, true};
    save(xml, sizeof xml - 1);
    fail_each_request(&what, ONE_REQUEST);

    fov_cascade *people;
    const void *bytes;
    size_t size;
    REQUIRE_OK(fov_cascade_people(&people));
    REQUIRE_OK(fov_cascade_encode(people, &bytes, &size));
    save(bytes, size);
    fov_cascade_release(&people);
    for (what.variant = 0; what.variant < 2; what.variant++)
        fail_each_request(&what, ONE_REQUEST);
}
