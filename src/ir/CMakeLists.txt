unpoint_component(ir LLVM DEPENDS unpoint_core LLVMCore LLVMBitReader LLVMLinker LLVMDemangle LLVMipo)
