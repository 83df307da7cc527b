package x86

var (
	gReg, gVVVV, gRM = param{inReg, gpr, 0}, param{inVVVV, gpr, 0}, param{inRM, gpr, 0}
	imm8, imm32      = param{field: inImm8}, param{field: inImm32}
)

func general(name string, f flags, opcode byte, p ...param) Op {
	var all params
	copy(all[:], p)
	return define(name, f|sizeW, opcode, all)
}

func arithmetic(name string, f flags, n byte) Op {
	f |= byteForm
	return general(name, f, n<<3|3, gReg, gRM).
		orToMem(general(name, f, n<<3|1, gRM, gReg)).
		orImm(general(name, f, 0x81, gRM, imm32).digit(n))
}

func conditional(stem string, f flags, opcode byte, p ...param) (ops [16]Op) {
	for c := range ops {
		ops[c] = general(stem+condNames[c], f, opcode+byte(c), p...)
	}
	return ops
}

// Instructions on general registers. The size is 1, 2, 4 or 8. Those from Add to Test
// take "register, register or memory", "memory, register" and "either, immediate".
var (
	Add = arithmetic("add", updates, 0)
	Or  = arithmetic("or", updates, 1)
	Adc = arithmetic("adc", updates, 2)
	And = arithmetic("and", updates, 4)
	Sub = arithmetic("sub", updates, 5)
	Xor = arithmetic("xor", updates, 6)
	Cmp = arithmetic("cmp", compares, 7)
	Mov = general("mov", byteForm, 0x8B, gReg, gRM).
		orToMem(general("mov", byteForm, 0x89, gRM, gReg)).
		orImm(general("mov", byteForm, 0xC7, gRM, imm32))
	Test = general("test", byteForm|compares, 0x85, gRM, gReg).
		orImm(general("test", byteForm|compares, 0xF7, gRM, imm32))

	Lea     = general("lea", 0, 0x8D, gReg, param{inRMMem, gpr, 0})
	Movzx8  = general("movzx", m0F, 0xB6, gReg, param{inRM, gpr8, 0})
	Movzx16 = general("movzx", m0F, 0xB7, gReg, param{inRM, gpr16, 0})
	Movsx8  = general("movsx", m0F, 0xBE, gReg, param{inRM, gpr8, 0})
	Movsx16 = general("movsx", m0F, 0xBF, gReg, param{inRM, gpr16, 0})
	Movsx32 = general("movsxd", 0, 0x63, gReg, param{inRM, gpr32, 0})

	Not     = general("not", updates, 0xF7, gRM).digit(2)
	Neg     = general("neg", updates, 0xF7, gRM).digit(3)
	MulWide = general("mul", compares, 0xF7, gRM).digit(4) // RDX:RAX = RAX * operand
	// ImulWide is MulWide for signed integers.
	ImulWide = general("imul", compares, 0xF7, gRM).digit(5)
	Div      = general("div", compares, 0xF7, gRM).digit(6)
	Idiv     = general("idiv", compares, 0xF7, gRM).digit(7)
	Imul     = general("imul", m0F|updates, 0xAF, gReg, gRM)
	ImulImm  = general("imul", 0, 0x69, gReg, gRM, imm32)
	Shl      = general("shl", updates, 0xC1, gRM, imm8).digit(4)
	Shr      = general("shr", updates, 0xC1, gRM, imm8).digit(5)
	Sar      = general("sar", updates, 0xC1, gRM, imm8).digit(7)
	Popcnt   = general("popcnt", pF3|m0F, 0xB8, gReg, gRM)
	Shlx     = general("shlx", hasVEX|p66|m38, 0xF7, gReg, gRM, gVVVV)
	Shrx     = general("shrx", hasVEX|pF2|m38, 0xF7, gReg, gRM, gVVVV)
	Sarx     = general("sarx", hasVEX|pF3|m38, 0xF7, gReg, gRM, gVVVV)
	Bzhi     = general("bzhi", hasVEX|m38, 0xF5, gReg, gRM, gVVVV)

	// Cmov and Set are indexed by a Cond. Set takes size 1.
	Cmov = conditional("cmov", m0F|updates, 0x40, gReg, gRM)
	Set  = conditional("set", m0F, 0x90, param{inRM, gpr8, 0})

	JmpTo  = define("jmp", compares, 0xFF, params{{inRM, gpr64, 0}}).digit(4)
	Cqo    = general("cqo", 0, 0x99) // size 8
	Sfence = define("sfence", m0F|bareModRM, 0xAE, params{}).digit(7)
	Ret    = define("ret", 0, 0xC3, params{})
)
