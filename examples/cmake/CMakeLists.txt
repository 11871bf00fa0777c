cmake_minimum_required(VERSION 3.13)
project(align_files CXX)

find_package(pointcell 0.1 REQUIRED)

add_executable(align_files align_files.cpp)
target_link_libraries(align_files PRIVATE pointcell::pointcell)
