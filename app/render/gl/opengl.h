#pragma once

// OpenGL's functions, as VTK has loaded them. It changed its loader in version 9.4.
#if __has_include(<vtk_glad.h>)
#include <vtk_glad.h>
#else
#include <vtk_glew.h>
#endif
