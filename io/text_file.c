#include "io/text_file.h"

#include "io/failure.h"
#include "io/path.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool io_text_file_open(const char *path, bool replace, io_text_file *file)
{
    if (io_path_is_pipe(path)) {
        *file = (io_text_file){stdout, "standard output"};
        return true;
    }
    *file = (io_text_file){.name = path};
    TRY(io_staging_open(path, replace, &file->staging));
    file->stream = fopen(io_staging_path(file->staging), "wb");
    return file->stream || CANNOT_WRITE(file->name, strerror(errno));
}

bool io_text_file_flush(io_text_file *file)
{
    return !file->stream || (!fflush(file->stream) && !ferror(file->stream)) ||
           CANNOT_WRITE(file->name, strerror(errno));
}

bool io_text_file_is_staged(const io_text_file *file)
{
    return file->staging && !io_staging_is_direct(file->staging);
}

bool io_text_file_truncate(io_text_file *file, off_t size)
{
    return (!fseeko(file->stream, size, SEEK_SET) && !ftruncate(fileno(file->stream), size)) ||
           CANNOT_WRITE(file->name, strerror(errno));
}

bool io_text_file_finish(io_text_file *file)
{
    TRY(io_text_file_flush(file));
    FILE *stream = file->stream;
    file->stream = NULL;
    return !file->staging || !fclose(stream) || CANNOT_WRITE(file->name, strerror(errno));
}

bool io_text_file_publish(io_text_file *file)
{
    return !file->staging || io_staging_publish(file->staging);
}

void io_text_file_close(io_text_file *file)
{
    if (file->stream && file->staging)
        fclose(file->stream);
    io_staging_close(&file->staging);
    *file = (io_text_file){0};
}
