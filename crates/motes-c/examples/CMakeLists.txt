cmake_minimum_required(VERSION 3.16)
project(motes_examples C)

find_package(motes 0.1 REQUIRED)
find_package(SDL2 2.0.18 REQUIRED)

add_executable(at_the_mouse at_the_mouse.c)
target_link_libraries(at_the_mouse motes::static SDL2::SDL2)
