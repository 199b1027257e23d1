unpoint_component(abi DEPENDS unpoint_core)
