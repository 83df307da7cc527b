package kernel

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/profile"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
)

// The cache holds 4,096 kernels in sets of four. It takes no locks: two goroutines
// that miss at once both compile. An evicted kernel's code is freed when it is collected.
const (
	cacheSets = 1 << 10
	cacheWays = 4
)

var cache [cacheSets][cacheWays]atomic.Pointer[compiled]

type compiled struct {
	*jit.Program
	hash        uint64
	terms       []term
	mode        ir.Mode
	level       cpu.Level
	text, label atomic.Pointer[string] // once they have been asked for
	status      *atomic.Uint64         // gathers floating-point errors, in a copy that serves one run
}

// lookup returns the kernel for the terms, compiling it on first use.
func lookup(terms []term, mode ir.Mode) *compiled {
	hash, level := hashOf(terms), cpu.Active
	set := &cache[hash>>32%cacheSets]
	for way := range set {
		c := set[way].Load()
		if c == nil {
			return compileInto(&set[way], terms, mode, hash)
		}
		if c.hash == hash && c.mode == mode && c.level == level && slices.Equal(c.terms, terms) {
			return c
		}
	}
	return compileInto(&set[rand.IntN(cacheWays)], terms, mode, hash)
}

// Forget evicts every plan and kernel, as a stream of new expressions would in time.
func Forget() {
	ForgetPlans()
	for i := range cache {
		for way := range cache[i] {
			cache[i][way].Store(nil)
		}
	}
}

func compileInto(slot *atomic.Pointer[compiled], terms []term, mode ir.Mode, hash uint64) *compiled {
	c := &compiled{hash: hash, terms: slices.Clone(terms), mode: mode, level: cpu.Active}
	k := emit(c.terms, mode)
	if profile.Mapping() {
		k.Name = c.name()
	}
	c.Program = jit.Compile(k, c.level)
	slot.Store(c)
	return c
}

func hashOf(terms []term) uint64 {
	var hash uint64
	for i := range terms {
		t := &terms[i]
		identity := uint64(uintptr(unsafe.Pointer(t.loop)))<<8 + uint64(t.dtype.Num())
		wiring := uint64(t.step)<<32 | uint64(t.operand)<<24 | uint64(t.args[0])<<16 | uint64(t.args[1])<<8 | uint64(t.args[2])
		hash = scramble(hash ^ identity ^ wiring*golden)
	}
	return hash
}

const golden = 0x9E3779B97F4A7C15

func scramble(x uint64) uint64 { return (x ^ x>>29) * golden }

// slowdown is how many times longer than native code the back end in use takes.
func slowdown() float64 {
	if cpu.Active == cpu.Portable {
		return 4
	}
	return 1
}
