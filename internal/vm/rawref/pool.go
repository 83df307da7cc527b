package rawref

// PoolSize is the most objects that a Pool holds.
const PoolSize = 64

// A Pool holds blank objects of one kind, which Go allocates in batches. Compiled code
// takes Objects[Left-1], and counts Left down.
type Pool struct {
	Left    int
	Objects [PoolSize]any
	filled  int // the objects from Left up to here have been taken, and are still held
	batch   int
}

// Refill replaces the objects that have been taken. Batches grow, so that a pool that is seldom used stays small.
func (p *Pool) Refill(blank func() any) {
	p.Sweep()
	for p.batch = min(max(2*p.batch, 4), PoolSize); p.Left < p.batch; p.Left++ {
		p.Objects[p.Left] = blank()
	}
	p.filled = p.Left
}

// Sweep lets go of the objects that have been taken. Compiled code must have pinned those that it needs.
func (p *Pool) Sweep() {
	Forget(p.Objects[p.Left:max(p.filled, p.Left)])
	p.filled = p.Left
}
