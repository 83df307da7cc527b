package pychunked

import (
	"cmp"
	"context"
	"crypto/rand"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/progress"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/job"
	"github.com/numjit/numjit/internal/chunks/plan"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A Host is what the program that runs a script says of its plans. Any field may be zero.
type Host struct {
	Memory, Workers int
	Work            zarr.Store
	Open            func(name string) (zarr.Store, error) // in place of the run's files

	// Watch is shown each plan before it runs, and may change how. It returns what to do after.
	Watch func(p *plan.Plan, how *job.Settings) (after func())
}

// state is what a run keeps.
type state struct {
	Host
	calls chan func()     // from workers, for the script's goroutine
	done  <-chan struct{} // closed once nobody takes those
}

func stateOf(r *value.Run) *state {
	return value.Local(r, func() *state { return &state{calls: make(chan func())} })
}

// Configure sets the host of a run's plans.
func Configure(r *value.Run, host Host) { stateOf(r).Host = host }

func runners() []row {
	return []row{
		{"open(path)", open},
		{"compute(arrays, memory=None, workers=None)", compute},
		{"save(arrays, paths, memory=None, workers=None, **keywords)", save},
		{"plan(arrays, memory=None, workers=None)", describe},
	}
}

// store returns the store at a path, if the run may use it.
func store(r *value.Run, path string) zarr.Store {
	pyio.Granted(r)
	switch open := stateOf(r).Open; {
	case open != nil:
		return fault.Must(open(path))
	case strings.Contains(path, "://"):
		fault.Raise(fault.IO, "%w: this script can open folders, and not %s", fs.ErrPermission, path)
	case r.AnyFile:
		return zarr.Dir(path)
	}
	return zarr.RootDir(r.Root, path)
}

func contextOf(r *value.Run) context.Context { return cmp.Or(r.Env.Context, context.Background()) }

func open(r *value.Run, x bind.Raw) (node, error) {
	path := pyio.Path(r, x)
	if folder, name := filepath.Split(path); strings.HasSuffix(name, ".npy") {
		return node(graph.OfNPY(contextOf(r), store(r, cmp.Or(folder, ".")), name).Handle()), nil
	}
	return chunked.Open(contextOf(r), store(r, path))
}

// settings returns the memory and the workers of a plan, of which a script may ask for less than its host's.
func settings(r *value.Run, memory, workers any) (bytes, n int) {
	if r.Env.PromotesByValue() {
		fault.Raise(fault.Unsupported, "chunked arrays promote as NumPy 2 does, and not by value")
	}
	host := stateOf(r).Host
	bytes, n = cmp.Or(host.Memory, job.DefaultMemory()), cmp.Or(host.Workers, job.DefaultWorkers())
	if limit := r.Env.MemoryLimit(); limit > 0 {
		bytes = min(bytes, limit/2)
	}
	if text, ok := memory.(string); ok {
		bytes = min(bytes, fault.Must(progress.ParseBytes(text)))
	} else if memory != nil {
		bytes = min(bytes, value.Int(memory))
	}
	if workers != nil {
		n = min(n, value.Int(workers))
	}
	if bytes <= 0 || n <= 0 {
		fault.Raise(fault.Value, "memory and workers must be positive")
	}
	return bytes, n
}

func outputsOf(arrays []node) []plan.Output {
	outputs := make([]plan.Output, len(arrays))
	for i, a := range arrays {
		outputs[i].Node = (*graph.Handle)(a).Node()
	}
	return outputs
}

func describe(r *value.Run, arrays []node, memory, workers bind.Raw) string {
	bytes, n := settings(r, memory, workers)
	return plan.New(outputsOf(arrays), bytes, stateOf(r).Work).Describe(n)
}

func compute(r *value.Run, arrays []node, memory, workers bind.Raw) bind.Raw {
	var values value.Tuple
	for _, result := range run(r, outputsOf(arrays), memory, workers) {
		r.Env.Track(result.Data(), result.Size()*result.DType().ItemSize())
		values = append(values, bind.FromGo(r, (*np.Array)(result.In(r.Env))))
	}
	return values
}

func save(r *value.Run, arrays []node, paths []bind.Raw, memory, workers bind.Raw, opts ...np.Option) {
	c := core.Begin("to_zarr", opts, append([]string{zarr.OverwriteKey}, zarr.SpecKeys...)...)
	if name, ok := c.Any(zarr.CompressorKey).(string); ok {
		c.Set(zarr.CompressorKey, zarr.Compressor{Name: name, Level: 1})
	}
	outputs := outputsOf(arrays)
	for i := range outputs {
		o := &outputs[i]
		o.Store, o.Spec, o.Overwrite = store(r, pyio.Path(r, paths[i])), zarr.SpecOf(&c, o.Node.Type(), o.Node.Shape), c.Bool(zarr.OverwriteKey, false)
	}
	run(r, outputs, memory, workers)
}

// Save runs a plan for the host, which has the output of a script's array.
func Save(r *value.Run, a *chunked.Array, to plan.Output) {
	to.Node = (*graph.Handle)(a).Node()
	run(r, []plan.Output{to}, nil, nil)
}

func run(r *value.Run, outputs []plan.Output, memory, workers any) (results []*core.Array) {
	s := stateOf(r)
	bytes, n := settings(r, memory, workers)
	p := plan.New(outputs, bytes, s.Work)
	r.Env.Reserve(p.Peak(n))
	how := job.Settings{Workers: n}
	if s.Watch != nil {
		defer s.Watch(p, &how)()
	}
	if !r.AnyFile {
		how.Temporary = func() (zarr.Store, func()) {
			if r.Root == nil {
				fault.Raise(fault.Memory, "the plan does not fit the memory without a work folder, and this script has not been granted a folder")
			}
			name := plan.WorkFolder + "-" + rand.Text()
			return zarr.RootDir(r.Root, name), func() { _ = r.Root.RemoveAll(name) } // it may never have been made
		}
	}
	s.serve(contextOf(r), func(ctx context.Context) { results = job.Run(ctx, p, how) })
	return results
}

// serve does work on another goroutine, and meanwhile runs the script's functions for it.
func (s *state) serve(ctx context.Context, work func(context.Context)) {
	if s.done != nil {
		fault.Raise(fault.Runtime, "the function of a map over blocks cannot compute a chunked array itself; compute that first")
	}
	ctx, stop := context.WithCancel(ctx)
	s.done = ctx.Done()
	var failure any
	finished := make(chan struct{})
	defer func() { // also when one of those functions raises
		stop()
		<-finished
		s.done = nil
	}()
	go func() {
		defer close(finished)
		defer func() { failure = recover() }()
		work(ctx)
	}()
	for {
		select {
		case call := <-s.calls:
			call()
		case <-finished:
			if failure != nil {
				panic(failure)
			}
			return
		}
	}
}

// mapBlocks maps a script's function, which gets copies of the blocks, one call at a time.
func mapBlocks(r *value.Run, f bind.Raw, arrays []any, opts ...np.Option) node {
	s := stateOf(r)
	call := func(blocks []*np.Array) *np.Array {
		args := make([]any, len(blocks))
		for i, block := range blocks {
			own := core.Uninitialised(r.Env, block.DType(), block.Shape(), nil)
			kernel.Copy(r.Env, own, npcall.Header(block))
			args[i] = (*np.Array)(own.Escape())
		}
		r.Enter()
		defer r.Leave()
		result := bind.ToArray(r, value.Call(r, f, args, nil)).Eval()
		return (*np.Array)(npcall.Header(result).Escape().In(nil))
	}
	return chunked.MapBlocks(func(blocks ...*np.Array) *np.Array {
		reply := make(chan *np.Array, 1)
		select {
		case s.calls <- func() { defer close(reply); reply <- call(blocks) }:
			if result := <-reply; result != nil {
				return result
			}
		case <-s.done:
		}
		panic(fault.New(fault.Canceled, "%w", context.Canceled))
	}, withOptions(arrays, opts)...)
}
