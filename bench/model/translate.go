package main

import (
	"fmt"
	"log"
	"strings"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
)

const prelude = `
typedef _Bool bool;
typedef signed char i8; typedef short i16; typedef int i32; typedef long i64;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long u64;
typedef float f32; typedef double f64;
#define CAST(t, x) __builtin_bit_cast(t, x)
`

// expressions are in terms of the arguments A, B and C, and the type T.
var expressions = map[ir.Op]string{
	ir.Add: "A + B", ir.Sub: "A - B", ir.Mul: "A * B", ir.Div: "A / B", ir.Neg: "-A",
	ir.Min: "A < B ? A : B", ir.Max: "A > B ? A : B", ir.Select: "A ? B : C", ir.Phi: "A",
	ir.Abs: "__builtin_elementwise_abs(A)", ir.Sqrt: "__builtin_elementwise_sqrt(A)", ir.FMA: "__builtin_elementwise_fma(A, B, C)",
	ir.And: "A & B", ir.Or: "A | B", ir.Xor: "A ^ B", ir.Not: "A ^ (T)-1",
	ir.Shl: "A << (B & (8*sizeof(T) - 1))", ir.Shr: "A >> (B & (8*sizeof(T) - 1))",
	ir.Eq: "A == B", ir.Ne: "A != B", ir.Lt: "A < B", ir.Le: "A <= B", ir.Convert: "A", ir.Bitcast: "CAST(T, A)",
}

// translate writes a Map kernel in C, operation for operation. It leaves out the rare regions,
// which would stop clang from using vectors, and only notes whether any was needed.
func translate(k *ir.Kernel) string {
	var tables, parameters, body strings.Builder
	for i := range k.Operands {
		fmt.Fprintf(&parameters, ", char *restrict x%d", i)
	}
	depth, scopes := 0, opt.Scopes(k, k.Body)
	for r, in := range k.Body.Insts {
		element := func(t ir.Type) string {
			return fmt.Sprintf("*(%s *)(x%d + i*%d + %d)", t, in.Operand, k.Operands[in.Operand].Step, in.Imm)
		}
		value := expressions[in.Op]
		switch {
		case scopes[r] == opt.Dead:
		case in.Op == ir.If || in.Op == ir.Loop:
			if depth++; depth == 1 {
				fmt.Fprintf(&body, "rare |= -(u%d)v%d;\n", 8*k.Operands[0].Size, in.A)
			}
		case in.Op == ir.End:
			depth--
		case depth > 0:
		case in.Op == ir.Store:
			fmt.Fprintf(&body, "%s = v%d;\n", element(k.Body.Insts[in.A].Type), in.A)
		default:
			switch {
			case in.Op == ir.Const:
				value = fmt.Sprintf("CAST(T, (u%d)%#x)", 8*in.Type.Size(), in.Imm)
			case in.Op == ir.Load:
				value = element(in.Type)
			case in.Op == ir.Table:
				table := k.Body.Tables[in.Imm]
				fmt.Fprintf(&tables, "static const u%d t%d[] = %s;\n", 8*in.Type.Size(), r, strings.TrimPrefix(fmt.Sprintf("%#v", table), "[]uint64"))
				value = fmt.Sprintf("CAST(T, t%d[A & %d])", r, len(table)-1)
			case value == "":
				log.Fatalf("no C for %s", in.Op)
			case in.Type.IsFloat() && in.Op >= ir.And && in.Op <= ir.Xor:
				value = strings.ReplaceAll("CAST(T, CAST(U, A) "+value[2:3]+" CAST(U, B))", "U", fmt.Sprint("u", 8*in.Type.Size()))
			}
			name := func(x ir.Ref) string { return fmt.Sprint("v", x) }
			value = strings.NewReplacer("CAST", "CAST", "A", name(in.A), "B", name(in.B), "C", name(in.C), "T", in.Type.String()).Replace(value)
			fmt.Fprintf(&body, "%s v%d = %s;\n", in.Type, r, value)
		}
	}
	return fmt.Sprintf("%s%slong f(long n%s) {\nu%d rare = 0;\nfor (long i = 0; i < n; i++) {\n%s}\nreturn rare;\n}\n",
		prelude, &tables, &parameters, 8*min(8, k.Operands[0].Size), &body)
}
