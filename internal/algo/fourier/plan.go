package fourier

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/lru"
	"github.com/numjit/numjit/internal/jit"
)

// A job is all that a routine depends on.
type job struct {
	Transform
	src, dst grid
	width    int // bytes in a real number
	lanes    int
	whole    int // if not 0, the job is the first half of a split of this length
	inPlace  bool
	level    cpu.Level
}

var routines lru.Cache[job, *routine]

// splitLanes is the lanes of the first half of a split. It shapes the tables, and so the rounding.
const splitLanes = 16

// batch plans the job for count lines.
func (j job) batch(env *core.Env, count int) batch {
	j.lanes = min(count, j.bestLanes(count))
	b := batch{full: j.routine(env), fullTiles: count / j.lanes}
	b.advance[source], b.advance[target] = j.lanes*j.src.lane, j.lanes*j.dst.lane
	b.dense = b.fullTiles >= 16 && j.src.isRows() && j.dst.isRows() && max(b.advance[source], b.advance[target]) <= 32<<10
	if j.lanes = count % j.lanes; j.lanes > 0 {
		b.tail = j.routine(env)
	}
	return b
}

func (j *job) bestLanes(count int) int {
	const (
		longLine  = 128  // fills vectors by itself
		smallTile = 1024 // points, which fit the first-level cache
	)
	if j.whole != 0 {
		return splitLanes
	}
	n := j.N
	if j.Real && n%2 == 0 {
		n /= 2
	}
	if count == 1 || n >= longLine && (count < 4 || j.src.isRows() && j.dst.isRows()) {
		return 1
	}
	switch _, fits := methodFor(n); {
	case !fits:
		return 1
	case n > 2*smallTile:
		return maxLanes
	}
	return max(1, smallTile/16/n) * 16
}

func (j job) routine(env *core.Env) *routine {
	return routines.Get(j, func() (*routine, int) {
		p := planner{job: j, routine: &routine{}, env: env}
		p.plan()
		for i := range p.steps {
			s := &p.steps[i]
			s.starts, s.ends = s.starts<<10/int(p.nanos+1), s.ends<<10/int(p.nanos+1)
		}
		return p.routine, p.tableBytes
	})
}

// A planner appends the steps of a routine.
type planner struct {
	job
	*routine
	env  *core.Env
	free []grid // tiles that may be used again
}

func (p *planner) plan() {
	n := p.N
	switch {
	case p.whole != 0:
		across := p.table(acrossTable, p.whole, n)
		across.lane = n * p.width
		down := p.table(downTable, p.whole, n).in(factors)
		p.apply(twiddle, n, 1, p.dst, p.spectrum(n, p.src), across, down)
	case !p.Real && p.Inverse:
		p.transform(n, p.dst.swapped(), p.src.swapped(), p.Scale)
	case !p.Real:
		p.transform(n, p.dst, p.src, p.Scale)
	case n%2 == 0 && p.Inverse:
		p.evenSignal(n / 2)
	case n%2 == 0:
		p.evenSpectrum(n / 2)
	case p.Inverse:
		p.oddSignal(n)
	default:
		z := p.spectrum(n, p.src)
		p.apply(identity, 1, p.Scale, p.dst, z.realPart())
		p.apply(identity, n/2, p.Scale, p.dst.from(1), z.from(1))
	}
}

// evenSpectrum transforms 2m real points as m complex ones, and separates the spectra
// of the even and the odd points.
func (p *planner) evenSpectrum(m int) {
	z := p.spectrum(m, p.src.paired())
	p.apply(sum, 1, p.Scale, p.dst, z)
	p.apply(separate, m-1, p.Scale/2, p.dst.from(1), z.from(1), z.backFrom(m-1), p.table(halfTable, 2*m, 0).from(1))
	p.apply(difference, 1, p.Scale, p.dst.from(m), z)
}

// evenSignal undoes evenSpectrum.
func (p *planner) evenSignal(m int) {
	z := p.tile(m)
	ends := p.src
	ends.imag, ends.noImag = m*ends.point, false
	p.apply(sumAndDifference, 1, 1, z.swapped(), ends)
	p.apply(merge, m-1, 1, z.swapped().from(1), p.src.from(1), p.src.backFrom(m-1), p.table(halfTable, 2*m, 0).from(1))
	p.transform(m, p.dst.paired().swapped(), z, p.Scale)
}

// oddSignal takes the real part of a transform in which each term stands for its mirror image too.
func (p *planner) oddSignal(n int) {
	z := p.tile(n)
	p.apply(identity, 1, 1, z.swapped(), p.src.realPart())
	p.apply(identity, n/2, 2, z.swapped().from(1), p.src.from(1))
	p.apply(identity, n/2, 1, z.from(n/2+1), zeros)
	p.transform(n, p.dst.swapped(), z, p.Scale)
}

// transform stores the scaled forward transform of x in dst. It uses up x if that is a tile.
func (p *planner) transform(n int, dst, x grid, scale float64) {
	switch method, _ := methodFor(n); method {
	case byPasses:
		p.apply(identity, n, scale, dst, p.spectrum(n, x))
	case byConvolution:
		p.convolve(n, dst, x, scale)
	case bySplitting:
		p.split(n, dst, x, scale)
	}
}

// spectrum is transform into a tile of its own choice.
func (p *planner) spectrum(n int, x grid) grid {
	if method, _ := methodFor(n); method != byPasses {
		z := p.tile(n)
		p.transform(n, z, x, 1)
		p.discard(x)
		return z
	}
	if x.memory != scratch {
		z := p.tile(n)
		p.apply(identity, n, 1, z, x)
		x = z
	}
	done := 1
	for _, radix := range radices(n) {
		z := p.tile(n)
		p.pass(z, x, radix, n/done/radix, done)
		p.discard(x)
		x, done = z, done*radix
	}
	return x
}

// convolve is Bluestein's method: as jk = (j² + k² − (k−j)²)/2, a transform is a
// convolution with a chirp, which can be padded to any length.
func (p *planner) convolve(n int, dst, x grid, scale float64) {
	m := convolutionLength(n)
	chirp, z := p.table(chirpTable, n, 0), p.tile(m)
	p.apply(product, n, 1, z, x, chirp)
	p.apply(identity, m-n, 1, z.from(n), zeros)
	z = p.spectrum(m, z)
	p.apply(product, m, 1, z.swapped(), z, p.table(filterTable, n, m))
	p.apply(product, n, scale, dst, p.spectrum(m, z).swapped(), chirp)
}

// split views the line as a matrix. It transforms the columns, twiddles them and stores
// them as rows, and then transforms the columns of that. So it passes through memory twice.
func (p *planner) split(n int, dst, x grid, scale float64) {
	rows := splitLength(n)
	cols := n / rows
	middle := dst
	if dst.memory != scratch && (p.inPlace || dst.noReal || dst.noImag || layout.Abs(dst.point) > 2*p.width) {
		middle = p.tile(n)
	}
	first := job{Transform: Transform{N: rows}, whole: n}
	down := p.table(downTable, n, rows)
	p.nest(first, cols, middle.folded(1, rows), x.folded(cols, 1), down.address).advance[factors] = rows * p.width
	second := job{Transform: Transform{N: cols, Scale: scale}, inPlace: middle == dst}
	p.nest(second, rows, dst.folded(rows, 1), middle.folded(rows, 1), address{})
}

// nest appends a batch of count lines.
func (p *planner) nest(j job, count int, dst, src grid, table address) *batch {
	j.src, j.dst, j.width, j.level = src.in(source), dst.in(target), p.width, p.level
	b := j.batch(p.env, count)
	p.steps = append(p.steps, step{batch: &b, args: []argument{{address: src.address}, {address: dst.address}, {address: table}}})
	p.nanos += float64(b.count()) * b.full.nanos
	p.tableBytes += b.full.tableBytes
	return &b
}

// add appends a kernel that does about as much work for each element as so many copies.
func (p *planner) add(s step, copies int) {
	nanos := 0.04 * float64(copies*s.rows*s.cols*p.width)
	if p.level == cpu.Portable {
		nanos *= 10
	}
	s.starts, s.ends = int(p.nanos), int(p.nanos+nanos+10)
	p.steps, p.nanos = append(p.steps, s), p.nanos+nanos+10
}

// addInVectors is add for a kernel that may run twice on a column. In place of a part of
// a vector, which is slow unless all is contiguous, it runs a whole one that overlaps the last.
func (p *planner) addInVectors(s step, copies int) {
	vector := jit.CapabilitiesOf(p.level).VectorBytes / p.width
	if vector == 0 || s.cols < vector || s.cols%vector == 0 {
		p.add(s, copies)
		return
	}
	p.add(s.columns(0, s.cols-s.cols%vector), copies)
	p.add(s.columns(s.cols-vector, s.cols), copies)
}

// tile returns scratch memory for n points of each lane.
func (p *planner) tile(n int) grid {
	// The padding keeps the planes out of each other's cache sets.
	plane := (layout.Bytes([]int{n, p.lanes}, p.width) + 4*cacheLine - 1) &^ (cacheLine - 1)
	if i := slices.IndexFunc(p.free, func(g grid) bool { return g.imag == plane }); i >= 0 {
		g := p.free[i]
		p.free = slices.Delete(p.free, i, i+1)
		return g
	}
	g := grid{address: address{memory: scratch, offset: p.scratchBytes}, point: p.lanes * p.width, lane: p.width, imag: plane}
	p.scratchBytes += 2 * plane
	return g
}

// discard frees g if it is a tile.
func (p *planner) discard(g grid) {
	if g.memory == scratch {
		p.free = append(p.free, g)
	}
}
