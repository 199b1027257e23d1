"""Programs in C. All of it is C++ too."""
