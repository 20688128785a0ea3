# A user's project. `scripts/check-bindings` builds and runs it outside the checkout.
cmake_minimum_required(VERSION 3.16)
project(consumer C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

find_package(motes 0.1 REQUIRED)
find_package(Threads REQUIRED)

add_executable(calls calls.c)
target_link_libraries(calls motes::shared)

add_executable(hashes hashes.cpp)
target_link_libraries(hashes motes::static Threads::Threads)
