# The functions of foveal._core, a file for each family.
