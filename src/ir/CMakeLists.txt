unpoint_component(ir LLVM DEPENDS unpoint_core LLVMCore LLVMAnalysis LLVMBitReader LLVMBitWriter LLVMLinker
                                  LLVMDemangle LLVMipo)
