package rules

import (
	"math/big"

	"github.com/numjit/numjit/internal/base/bigint"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// modWord is a % n for a long a and a positive n. As it may be hoisted, it takes any others too.
var modWord = &jitcode.Func{Name: "mod", Reach: jitcode.Operands, Call: func(c *jitcode.Call) jitcode.Value {
	a, long := c.R[0].(*big.Int)
	if !long || c.I[0] <= 0 {
		return jitcode.Value{}
	}
	n := uint64(c.I[0])
	rest := bigint.ModWord(a, n)
	if rest != 0 && a.Sign() < 0 {
		rest = n - rest
	}
	return jitcode.IntValue(int64(rest))
}}

// longByWord is *, // or % of a long int by a positive short one, which it does not box.
func (r recorder) longByWord(op value.Op, x, y val) val {
	if op == value.Mul && r.boxOf(x) == intBox {
		x, y = y, x
	}
	_, long := r.object(x).(*big.Int)
	if !long || r.Retrying() || r.boxOf(y) != intBox || op != value.Mul && op != value.FloorDiv && op != value.Mod {
		return nil
	}
	n, _ := r.index(y)
	if !r.Holds(r.Op(ir.Lt, r.Int(0), n)) {
		return nil
	}
	if r.GuardClass(x); op == value.Mod {
		return boxInt(r.Pure(modWord, jitcode.Int, x, tracer.Scalar(n)).Word)
	}
	run := r.run
	return r.leaf(r.fn.Name, jitcode.Operands, func(c *jitcode.Call) jitcode.Value {
		return jitcode.RefValue(value.ScaleBig(run, op, c.R[0].(*big.Int), int(c.I[0])))
	}, x, tracer.Scalar(n))
}

// bitLength is v.bit_length().
func (r recorder) bitLength(v val) val {
	var top, length ir.Ref
	if _, long := r.object(v).(*big.Int); long && !r.Retrying() {
		p := r.GuardClass(v)
		last := r.Op(ir.Sub, r.Read(ir.I64, p, bigWordsOffset+lengthOffset, ir.Immutable), r.Int(1))
		address := r.Op(ir.Add, r.Read(ir.U64, p, bigWordsOffset, ir.Immutable), r.Bitcast(r.Op(ir.Mul, last, r.Int(8)), ir.U64))
		top, length = r.Read(ir.U64, tracer.Pointer{Base: address, Safe: p.Safe}, 0, ir.Immutable), r.Op(ir.Mul, last, r.Int(64))
	} else if r.boxOf(v) == intBox {
		n, _ := r.index(v)
		top, length = r.Bitcast(n, ir.U64), r.Int(0)
		top = r.Op(ir.Select, r.Op(ir.Lt, n, r.Int(0)), r.Op(ir.Sub, r.word(0), top), top)
	} else {
		return nil
	}
	for step := 32; step > 0; step /= 2 {
		high := r.Op(ir.Shr, top, r.word(uint64(step)))
		none := r.Op(ir.Eq, high, r.word(0))
		top, length = r.Op(ir.Select, none, top, high), r.Op(ir.Add, length, r.Op(ir.Select, none, r.Int(0), r.Int(step)))
	}
	return boxInt(r.Op(ir.Add, length, r.Bitcast(top, ir.I64)))
}
