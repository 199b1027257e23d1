// glibc chooses this list by the processor's macros, which a kernel does not have. Nothing in it concerns a kernel.
