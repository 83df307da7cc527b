package pickle

const (
	opMark        = '('
	opStop        = '.'
	opPop         = '0'
	opPopMark     = '1'
	opDup         = '2'
	opBinFloat    = 'G'
	opBinInt      = 'J'
	opBinInt1     = 'K'
	opBinInt2     = 'M'
	opNone        = 'N'
	opReduce      = 'R'
	opBinString   = 'T'
	opShortString = 'U'
	opBinUnicode  = 'X'
	opBinBytes    = 'B'
	opShortBytes  = 'C'
	opAppend      = 'a'
	opBuild       = 'b'
	opGlobal      = 'c'
	opDict        = 'd'
	opEmptyDict   = '}'
	opAppends     = 'e'
	opGet         = 'g'
	opBinGet      = 'h'
	opLongBinGet  = 'j'
	opList        = 'l'
	opEmptyList   = ']'
	opPut         = 'p'
	opBinPut      = 'q'
	opLongBinPut  = 'r'
	opSetItem     = 's'
	opTuple       = 't'
	opEmptyTuple  = ')'
	opSetItems    = 'u'

	opProto        = 0x80
	opNewObj       = 0x81
	opTuple1       = 0x85
	opTrue         = 0x88
	opFalse        = 0x89
	opLong1        = 0x8a
	opLong4        = 0x8b
	opShortUnicode = 0x8c
	opBinUnicode8  = 0x8d
	opBinBytes8    = 0x8e
	opEmptySet     = 0x8f
	opAddItems     = 0x90
	opFrozenSet    = 0x91
	opNewObjEx     = 0x92
	opStackGlobal  = 0x93
	opMemoize      = 0x94
	opFrame        = 0x95
	opByteArray8   = 0x96
)
