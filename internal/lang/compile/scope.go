package compile

import (
	"cmp"
	"slices"

	"github.com/numjit/numjit/internal/lang/syntax"
)

// A variable is local to a function or a comprehension or, without an owner, global.
type variable struct {
	name     string
	owner    *scope // the scope whose frame holds it
	captured bool   // a closure shares it, so it lives in a cell
	volatile bool   // := may rebind it in the middle of an expression
	deleted  bool   // a del or the end of a handler may unbind it
	nested   bool   // a function mentions it, which matters for a global
	reads    int
	writes   int
}

// A scope is the module, a class, a function or a comprehension. List, set and dict
// comprehensions run in the frame of the scope around them.
//
// The variables of a class are looked up by name in a mapping, and no scope inside it sees them.
// Those of the module are too, under an exec that is given one.
type scope struct {
	parent *scope
	frame  *scope
	names  map[string]*variable // a nil entry is declared global
	locals []*variable
	free   []*variable // the cells that a frame takes from the one around it

	binds    map[string]bool      // the names in its mapping; nil if it has none
	declared map[string]*variable // by global or nonlocal, in a scope with a mapping
	receiver string               // the first parameter of a function

	yields     bool
	seesLocals bool // it calls locals, eval or the like
}

// A resolution says what each name of a script refers to.
type resolution struct {
	variables map[*syntax.Name]*variable // of local names
	scopes    map[syntax.Node]*scope     // of functions and comprehensions
	globals   map[string]*variable       // how the script uses each global
	importAll bool                       // it may bind globals that it does not name
	// sharesGlobals says that code which is not in its text may use its globals.
	sharesGlobals bool

	top    *scope
	byName map[*syntax.Name]bool          // looked for in a mapping first, and bound there
	supers map[*syntax.Call][]syntax.Expr // the arguments that each super() implies
}

// maxLocals bounds the registers of a function, and so the tracer's sets of them.
const maxLocals = 4000

func resolve(body []syntax.Stmt, withLocals bool) *resolution {
	r := &resolution{
		variables: map[*syntax.Name]*variable{},
		scopes:    map[syntax.Node]*scope{},
		globals:   map[string]*variable{},

		top:    newScope(nil, true),
		byName: map[*syntax.Name]bool{},
		supers: map[*syntax.Call][]syntax.Expr{},
	}
	if withLocals {
		r.top.useMapping(body)
	}
	r.visitAll(r.top, body)
	return r
}

func newScope(parent *scope, ownFrame bool) *scope {
	s := &scope{parent: parent, names: map[string]*variable{}}
	s.frame = s
	if !ownFrame {
		s.frame = parent.frame
	}
	return s
}

// declare makes name local to s, unless s knows it already.
func (s *scope) declare(name string) {
	if _, known := s.names[name]; !known && name != "" {
		v := &variable{name: name, owner: s.frame}
		s.names[name] = v
		s.locals = append(s.locals, v)
	}
}

// lookup finds the variable that name refers to in s, and threads its cell through
// the frames in between.
func (s *scope) lookup(name string) *variable {
	var v *variable
	for outer, known := s, false; outer != nil && !known; outer = outer.parent {
		v, known = outer.names[name]
	}
	if v == nil {
		return nil
	}
	for frame := s.frame; frame != v.owner && !slices.Contains(frame.free, v); frame = frame.parent.frame {
		v.captured = true
		frame.free = append(frame.free, v)
	}
	return v
}

// targetNames calls found for each name that assigning to target binds.
func targetNames(target syntax.Expr, found func(*syntax.Name)) {
	switch target := target.(type) {
	case *syntax.Name:
		found(target)
	case *syntax.Starred:
		targetNames(target.X, found)
	case *syntax.Sequence:
		for _, item := range target.Items {
			targetNames(item, found)
		}
	}
}

// boundNames calls found for each name that the node n itself binds or unbinds in the
// function around it.
func boundNames(n syntax.Node, found func(name *syntax.Name, unbinds bool)) {
	bind := func(name *syntax.Name) { found(name, false) }
	unbind := func(name *syntax.Name) { found(name, true) }
	switch n := n.(type) {
	case *syntax.Assign:
		for _, target := range n.Targets {
			targetNames(target, bind)
		}
	case *syntax.AugAssign:
		targetNames(n.Target, bind)
	case *syntax.For:
		targetNames(n.Target, bind)
	case *syntax.With:
		targetNames(n.Target, bind)
	case *syntax.Walrus:
		bind(n.Target)
	case *syntax.Import:
		if n.Target != nil {
			bind(n.Target)
		}
	case *syntax.Capture:
		if n.Target != nil {
			bind(n.Target)
		}
	case *syntax.Delete:
		targetNames(n.Target, unbind)
	case *syntax.Try:
		for _, h := range n.Handlers {
			targetNames(h.Target, unbind)
		}
	}
}

// walkFrame visits the nodes of body, leaving out the insides of functions and classes.
func walkFrame(body []syntax.Stmt, visit func(syntax.Node)) {
	for _, s := range body {
		syntax.Walk(s, func(n syntax.Node) bool {
			visit(n)
			switch n := n.(type) {
			case *syntax.Function:
				walkFrame(slices.DeleteFunc(slices.Clone(n.Defaults), func(x syntax.Expr) bool { return x == nil }), visit)
			case *syntax.Class:
				walkFrame(n.Header(), visit)
			default:
				return true
			}
			return false
		})
	}
}

// useMapping makes s keep the variables that body binds in a mapping.
func (s *scope) useMapping(body []syntax.Stmt) {
	s.binds, s.declared = map[string]bool{}, map[string]*variable{}
	walkFrame(body, func(n syntax.Node) {
		boundNames(n, func(name *syntax.Name, _ bool) { s.binds[name.ID] = true })
		if d, ok := n.(*syntax.Declare); ok {
			for _, name := range d.Names {
				if s.declared[name] = nil; d.Word == "nonlocal" && s.parent != nil {
					s.declared[name] = s.nonlocal(d, name)
				}
			}
		}
	})
}

// resolveName returns the local variable that a name refers to, or nil, and whether a mapping comes before that.
func (s *scope) resolveName(name string) (v *variable, byName bool) {
	if v, ok := s.declared[name]; ok {
		return v, false
	} else if s.binds[name] {
		return nil, true
	}
	v = s.lookup(name)
	return v, s.binds != nil || v == nil && s.frame.parent == nil && s.frame.binds != nil
}

// seesLocals reports whether a call, if it is of the built-in that it names, needs the caller's local variables.
func seesLocals(call *syntax.Call) bool {
	name, ok := call.Func.(*syntax.Name)
	if !ok || len(call.Keywords) > 0 {
		return false
	}
	switch name.ID {
	case "eval", "exec":
		return len(call.Args) == 1
	case "locals", "vars", "dir":
		return len(call.Args) == 0
	}
	return false
}

// call notes what the calls of some built-ins imply.
func (r *resolution) call(s *scope, call *syntax.Call) {
	if seesLocals(call) {
		s.frame.seesLocals, r.sharesGlobals = true, true
	}
	if name, ok := call.Func.(*syntax.Name); !ok || name.ID != "super" || len(call.Args)+len(call.Keywords) > 0 {
		return
	}
	method := s
	for method.parent != nil && method.receiver == "" {
		method = method.parent
	}
	if method.receiver != "" && s.lookup("__class__") != nil {
		r.supers[call] = []syntax.Expr{&syntax.Name{Pos: call.Pos, ID: "__class__"}, &syntax.Name{Pos: call.Pos, ID: method.receiver}}
		r.visitAll(s, r.supers[call])
	}
}

func (r *resolution) class(outer *scope, c *syntax.Class) {
	r.visitAll(outer, c.Header())
	s := newScope(outer, true)
	r.scopes[c] = s
	s.declare("__class__")
	s.useMapping(c.Body)
	r.visitAll(s, c.Body)
}

func (r *resolution) visitAll(s *scope, nodes []syntax.Node) {
	for _, n := range nodes {
		if n != nil {
			r.visit(s, n)
		}
	}
}

func (r *resolution) visit(s *scope, n syntax.Node) {
	switch n := n.(type) {
	case *syntax.Name:
		v, byName := s.resolveName(n.ID)
		if byName {
			r.byName[n] = true
		}
		if v != nil {
			r.variables[n] = v
		} else if r.globals[n.ID] == nil {
			r.globals[n.ID] = &variable{name: n.ID}
			r.sharesGlobals = r.sharesGlobals || slices.Contains([]string{"globals", "eval", "exec"}, n.ID)
		}
		v = r.usage(n)
		v.reads++
		v.nested = v.nested || s.frame.parent != nil
	case *syntax.Function:
		r.function(s, n)
	case *syntax.Comprehension:
		r.comprehension(s, n)
	case *syntax.Class:
		r.class(s, n)
	case *syntax.Annotate:
		if s.binds != nil || s.parent == nil {
			r.visit(s, n.Hint)
		}
	case *syntax.Declare:
		if n.Word == "nonlocal" && s.parent == nil {
			syntax.Fail(n.Pos, "nonlocal declaration not allowed at module level")
		}
	default:
		r.note(s, n)
		syntax.Children(n, func(child syntax.Node) { r.visit(s, child) })
		r.noteWrites(n)
	}
}

// note records what a node means for its scope, or for the whole script.
func (r *resolution) note(s *scope, n syntax.Node) {
	switch n := n.(type) {
	case *syntax.Yield:
		s.frame.yields = true
	case *syntax.Call:
		r.call(s, n)
	case *syntax.Attribute:
		r.sharesGlobals = r.sharesGlobals || slices.Contains([]string{"modules", "__globals__", "f_globals"}, n.Name)
	case *syntax.Import:
		r.sharesGlobals = r.sharesGlobals || slices.Contains([]string{"__main__", "timeit", "doctest"}, n.Module)
		if n.Target == nil {
			if r.importAll = true; s.parent != nil {
				syntax.Fail(n.Pos, "import * only allowed at module level")
			}
		}
	}
}

// usage returns the local or global variable of a name.
func (r *resolution) usage(name *syntax.Name) *variable {
	return cmp.Or(r.variables[name], r.globals[name.ID])
}

// noteWrites records the bindings of n, whose names visit has counted as reads.
func (r *resolution) noteWrites(n syntax.Node) {
	_, walrus := n.(*syntax.Walrus)
	_, augmented := n.(*syntax.AugAssign)
	boundNames(n, func(name *syntax.Name, unbinds bool) {
		if r.byName[name] {
			return
		}
		v := r.usage(name)
		v.writes++
		if !augmented && !unbinds {
			v.reads--
		}
		v.volatile = v.volatile || walrus
		v.deleted = v.deleted || unbinds
	})
}

func (r *resolution) function(outer *scope, f *syntax.Function) {
	r.visitAll(outer, f.Defaults)
	s := newScope(outer, true)
	r.scopes[f] = s
	for _, name := range parameterNames(f) {
		s.declare(name)
	}
	if f.Positional > 0 {
		s.receiver = f.Params[0]
	}
	walkFrame(f.Body, func(n syntax.Node) {
		if d, ok := n.(*syntax.Declare); ok {
			s.declareOuter(d)
		}
	})
	walkFrame(f.Body, func(n syntax.Node) {
		boundNames(n, func(name *syntax.Name, _ bool) { s.declare(name.ID) })
	})
	if len(s.locals) > maxLocals {
		syntax.Fail(f.Pos, "more than %d local variables", maxLocals)
	}
	r.visitAll(s, f.Body)
}

// parameterNames lists the parameters of f in the order of their registers.
func parameterNames(f *syntax.Function) []string {
	names := slices.Concat(f.Params[:f.Positional], []string{f.VarArgs}, f.Params[f.Positional:], []string{f.VarKeywords})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (s *scope) declareOuter(d *syntax.Declare) {
	for _, name := range d.Names {
		if v := s.names[name]; v != nil && v.owner == s {
			syntax.Fail(d.Pos, "name '%s' is parameter and %s", name, d.Word)
		}
		if d.Word == "global" {
			s.names[name] = nil
		} else {
			s.names[name] = s.nonlocal(d, name)
		}
	}
}

func (s *scope) nonlocal(d *syntax.Declare, name string) *variable {
	v := s.lookup(name)
	if v == nil {
		syntax.Fail(d.Pos, "no binding for nonlocal '%s' found", name)
	}
	return v
}

func (r *resolution) comprehension(outer *scope, c *syntax.Comprehension) {
	r.visit(outer, c.Clauses[0].Iter)
	s := newScope(outer, c.Kind == syntax.Generator)
	r.scopes[c] = s
	for _, clause := range c.Clauses {
		targetNames(clause.Target, func(name *syntax.Name) { s.declare(name.ID) })
	}
	for i, clause := range c.Clauses {
		if i > 0 {
			r.visit(s, clause.Iter)
		}
		r.visit(s, clause.Target)
		r.visitAll(s, clause.Tests)
	}
	r.visitAll(s, []syntax.Node{c.Key, c.Item})
}
