// Package micronumpy binds JitCode listings to this project's dtypes, ufuncs and arrays,
// under the names that PyPy's micronumpy gives their fields and functions.
//
// Any listing may use those names. Five of micronumpy's own functions also need prebuilt
// constants that their text does not hold, and are recognised by their content. They
// follow NumPy 1's rules, so the callees here do too, and np uses none of them.
package micronumpy

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/listing"
)

// A Program is a listing that is linked to its host objects and callees.
type Program struct {
	Machine *jitcode.Machine
	Code    *jitcode.Code

	listing   *listing.Listing
	reference *reference // nil for a listing of someone's own
	folder    fs.FS
	callees   map[string]*jitcode.Callee
	fields    map[string]*jitcode.Field
	addresses map[*core.Array]int64 // of the buffers that the machine knows
}

// Link binds a listing. A callee is a listing in folder if there is one, and otherwise a
// host function. The folder may be nil.
func Link(l *listing.Listing, folder fs.FS) (*Program, error) {
	p := &Program{
		Machine: &jitcode.Machine{ClassOf: classOf}, listing: l, reference: recognise(l), folder: folder,
		callees: map[string]*jitcode.Callee{}, addresses: map[*core.Array]int64{},
	}
	p.fields = p.hostFields()
	name := ""
	if p.reference != nil {
		name = p.reference.name
	}
	self := &jitcode.Callee{Name: name}
	p.callees[name] = self
	err := p.link(self, l)
	p.Code = self.Code
	return p, err
}

func (p *Program) link(callee *jitcode.Callee, l *listing.Listing) error {
	objects := recognise(l).objects()
	var failure error
	code, err := l.Link(func(s listing.Symbol) (any, bool) {
		switch s.Form {
		case listing.Object:
			return objects(shortName(s.Name))
		case listing.Field:
			return p.field(shortName(s.Name)), true
		case listing.Array:
			return kindRanks, strings.Contains(s.Name, "InteriorFieldDescr")
		case listing.Function:
			f := p.function(s)
			return f, f != nil && s.Call != nil
		case listing.Callee:
			c, err := p.callee(s.Name)
			if err != nil {
				failure = err
			}
			return c, true
		}
		return nil, false
	})
	callee.Code = code
	if err != nil {
		return err
	}
	return failure
}

// shortName drops the module path from the name of a type or a field.
func shortName(name string) string {
	for strings.HasPrefix(name, "pypy.") {
		parts := strings.SplitN(name, ".", 3)
		if len(parts) < 3 || parts[1] != strings.ToLower(parts[1]) {
			return name[len("pypy."):]
		}
		name = "pypy." + parts[2]
	}
	return name
}

func (p *Program) field(name string) *jitcode.Field {
	f := p.fields[name]
	if f == nil {
		f = &jitcode.Field{}
		p.fields[name] = f
	}
	f.Name = name
	return f
}

func (p *Program) callee(name string) (*jitcode.Callee, error) {
	if c := p.callees[name]; c != nil {
		return c, nil
	}
	c := &jitcode.Callee{Name: name}
	p.callees[name] = c
	l, err := p.find(name)
	if l == nil {
		c.Func = p.hostFunction(name)
		return c, err
	}
	return c, p.link(c, l)
}

// Limits on what a search by content reads.
const (
	maxListingSize = 4 << 20
	maxSearched    = 64 << 10
)

// find looks in the folder for a listing: in the file named after it or, for one of
// micronumpy's, in any file.
func (p *Program) find(name string) (*listing.Listing, error) {
	if p.folder == nil {
		return nil, nil
	}
	if text, ok := p.read(name+".jitcode", maxListingSize); ok {
		return listing.Parse(name+".jitcode", text)
	}
	wanted := referenceNamed(name)
	if wanted == nil {
		return nil, nil
	}
	entries, _ := fs.ReadDir(p.folder, ".") // a folder that cannot be listed holds nothing for us
	for _, entry := range entries {
		if text, ok := p.read(entry.Name(), maxSearched); ok && strings.Contains(text, wanted.marker) {
			if l, err := listing.Parse(entry.Name(), text); err == nil && recognise(l) == wanted {
				return l, nil
			}
		}
	}
	return nil, nil
}

func (p *Program) read(file string, limit int64) (string, bool) {
	info, err := fs.Stat(p.folder, file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return "", false
	}
	text, err := fs.ReadFile(p.folder, file)
	return string(text), err == nil
}

// Signature returns the kinds of the arguments of one of micronumpy's listings, as letters.
func Signature(l *listing.Listing) (kinds string, known bool) {
	r := recognise(l)
	if r == nil {
		return "", false
	}
	return r.kinds(), true
}

// Arguments puts Go operands into the banks of registers. A [*Ufunc] stands for a ufunc.
func (p *Program) Arguments(values []any) (jitcode.Args, error) {
	if p.reference != nil {
		return p.reference.arguments(values)
	}
	var args jitcode.Args
	wanted := p.listing.Arguments()
	lacks := func(kind string, given int) bool { return given < strings.Count(wanted, kind) }
	for _, v := range values {
		n, isInt := integer(v)
		f, isFloat := scalar(v).(float64)
		a, isArray := asArray(v)
		switch {
		case isInt && (lacks("i", len(args.I)) || !lacks("f", len(args.F))):
			args.I = append(args.I, n)
		case isInt:
			args.F = append(args.F, float64(n))
		case isFloat:
			args.F = append(args.F, f)
		case isArray && !lacks("r", len(args.R)):
			args.I = append(args.I, p.storage(a)+start(a))
		default:
			args.R = append(args.R, v)
		}
	}
	given := strings.Repeat("i", len(args.I)) + strings.Repeat("r", len(args.R)) + strings.Repeat("f", len(args.F))
	if err := p.listing.CheckArguments(given); err != nil {
		return args, fmt.Errorf("%w: the listing needs arguments of kinds (%s), and got (%s)", err, wanted, given)
	}
	return args, nil
}
