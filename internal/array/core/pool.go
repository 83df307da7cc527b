package core

import (
	"math/bits"
	"slices"
	"sync"
	"unsafe"
)

const (
	minBlock         = 64       // so that every block is aligned to a cache line
	maxPoolBytes     = 1 << 30  // what one pool may hold idle
	sharedBlockBytes = 64 << 10 // larger working memory of a script is its own, and counts towards its limit
	staleAfter       = 32       // uses of a pool, after which it drops the blocks that none of them took
)

// A Block is memory that can go back to a pool. It holds no pointers.
type Block struct {
	Data unsafe.Pointer
	size int
	used uint32 // the pool's age when it last took the block back
}

// sizeClass rounds n up by a quarter at most, and numbers the rounded sizes.
func sizeClass(n int) (class, size int) {
	shift := max(bits.Len(uint(n-1))-3, bits.Len(minBlock-1))
	steps := (n-1)>>shift + 1
	return 4*(shift-bits.Len(minBlock-1)) + steps - 1, steps << shift
}

// A pool hands out blocks last in, first out, so that they are still in the cache. One
// goroutine uses it at a time.
type pool struct {
	free  [][]Block // by size class
	bytes int       // in free
	age   uint32
	held  []holding // of the scope that has the pool; here to spare an allocation
}

// take returns a free block of at least n bytes, if there is one.
func (p *pool) take(n int) (b Block, ok bool) {
	class, _ := sizeClass(n)
	if class >= len(p.free) || len(p.free[class]) == 0 {
		return b, false
	}
	list := p.free[class]
	b, list[len(list)-1] = list[len(list)-1], b
	p.free[class], p.bytes = list[:len(list)-1], p.bytes-b.size
	return b, true
}

func (p *pool) put(b Block) {
	if scrubbing.Load() {
		scrub(b.Data, b.size)
	}
	if p.bytes+b.size > maxPoolBytes {
		return
	}
	class, _ := sizeClass(b.size)
	for class >= len(p.free) {
		p.free = append(p.free, nil)
	}
	b.used = p.age
	p.free[class], p.bytes = append(p.free[class], b), p.bytes+b.size
}

// tick counts one use, and now and then drops the blocks that recent ones did not need.
func (p *pool) tick() {
	if p.age++; p.age%staleAfter != 0 {
		return
	}
	for class, list := range p.free {
		stale := 0
		for ; stale < len(list) && p.age-list[stale].used > staleAfter; stale++ {
			p.bytes -= list[stale].size
		}
		p.free[class] = slices.Delete(list, 0, stale)
	}
}

// idlePools holds the pools that nobody is using, until the collector takes them.
var idlePools sync.Pool

// decoy fills the slot that a sync.Pool keeps for one processor alone. A pool in that slot
// would be lost to a goroutine that has moved, which would then allocate its blocks afresh.
var decoy = new(pool)

func borrowPool() *pool {
	for {
		switch p, _ := idlePools.Get().(*pool); p {
		case nil:
			return new(pool)
		case decoy:
		default:
			return p
		}
	}
}

func (p *pool) giveBack() {
	p.tick()
	idlePools.Put(decoy)
	idlePools.Put(p)
}

// newBlock allocates a block of n's size class.
func newBlock(n int) Block {
	_, size := sizeClass(n)
	return Block{Data: unsafe.Pointer(freshBuffer(nil, size, false)), size: size}
}

// TakeBlock returns n bytes of working memory as they are, which ReturnBlock takes back. A
// block that is never returned, as after a panic, is left to the collector.
func TakeBlock(env *Env, n int) Block {
	if s := env.Scope(); s != nil {
		return s.take(n, nil)
	}
	if n > sharedBlockBytes && env.recycler() != nil {
		return env.Recycler.takeBlock(env, n)
	}
	p := borrowPool()
	b, ok := p.take(n)
	p.giveBack()
	if !ok {
		env.Reserve(n)
		b = newBlock(n)
	}
	return b
}

// ReturnBlock makes b free for others. Nothing may refer to its memory any more.
func ReturnBlock(env *Env, b Block) {
	if s := env.Scope(); s != nil {
		s.giveBack(b)
	} else if b.size > sharedBlockBytes && env.recycler() != nil {
		env.Recycler.returnBlock(b)
	} else {
		p := borrowPool()
		p.put(b)
		p.giveBack()
	}
}

func scrub(p unsafe.Pointer, n int) {
	memory := unsafe.Slice((*byte)(p), n)
	memory[0] = 0x5a
	for done := 1; done < n; {
		done += copy(memory[done:], memory[:done])
	}
}
