package x86

// Instructions that pick lanes by a mask. The size is the vector's.
var (
	Vmovmskps   = define("vmovmskps", hasVEX|m0F, 0x50, params{{inReg, gpr32, 0}, {inRMReg, vec, 0}})
	Vpcompressd = define("vpcompressd", hasEVEX|p66|m38, 0x8B, params{{inRMReg, vec, 0}, vReg})
	Vpmaskmovd  = define("vpmaskmovd", hasVEX|p66|m38, 0x8C, params{vReg, vVVVV, {inRMMem, vec, 0}}).
			orToMem(define("vpmaskmovd", hasVEX|p66|m38, 0x8E, params{{inRMMem, vec, 0}, vVVVV, vReg}))
)
