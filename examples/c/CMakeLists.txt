cmake_minimum_required(VERSION 3.16)
project(enlarge C)

find_package(foveal 0.1 REQUIRED)
add_executable(enlarge enlarge.c)
target_link_libraries(enlarge PRIVATE foveal::foveal)
