unpoint_component(shader DEPENDS unpoint_core)
