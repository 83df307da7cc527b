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

// A scope is the module, a function or a comprehension. List, set and dict
// comprehensions run in the frame of the scope around them.
type scope struct {
	parent *scope
	frame  *scope
	names  map[string]*variable // a nil entry is declared global
	locals []*variable
	free   []*variable // the cells that a frame takes from the one around it
}

// A resolution says what each name of a script refers to.
type resolution struct {
	variables map[*syntax.Name]*variable // of local names
	scopes    map[syntax.Node]*scope     // of functions and comprehensions
	globals   map[string]*variable       // how the script uses each global
	importAll bool                       // it may bind globals that it does not name

	unfoldable map[*syntax.Binary]bool
}

// maxLocals bounds the registers of a function, and so the tracer's sets of them.
const maxLocals = 4000

func resolve(body []syntax.Stmt) *resolution {
	r := &resolution{
		variables: map[*syntax.Name]*variable{},
		scopes:    map[syntax.Node]*scope{},
		globals:   map[string]*variable{},

		unfoldable: map[*syntax.Binary]bool{},
	}
	r.visitAll(newScope(nil, true), body)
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
	case *syntax.Delete:
		targetNames(n.Target, unbind)
	case *syntax.Try:
		for _, h := range n.Handlers {
			targetNames(h.Target, unbind)
		}
	}
}

// walkFrame visits the nodes of body, leaving out the insides of functions.
func walkFrame(body []syntax.Stmt, visit func(syntax.Node)) {
	for _, s := range body {
		syntax.Walk(s, func(n syntax.Node) bool {
			visit(n)
			f, isFunction := n.(*syntax.Function)
			if isFunction {
				walkFrame(slices.DeleteFunc(slices.Clone(f.Defaults), func(x syntax.Expr) bool { return x == nil }), visit)
			}
			return !isFunction
		})
	}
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
		if v := s.lookup(n.ID); v != nil {
			r.variables[n] = v
		} else if r.globals[n.ID] == nil {
			r.globals[n.ID] = &variable{name: n.ID}
		}
		v := r.usage(n)
		v.reads++
		v.nested = v.nested || s.frame.parent != nil
	case *syntax.Function:
		r.function(s, n)
	case *syntax.Comprehension:
		r.comprehension(s, n)
	case *syntax.Declare:
		if n.Word == "nonlocal" && s.parent == nil {
			syntax.Fail(n.Pos, "nonlocal declaration not allowed at module level")
		}
	default:
		if i, ok := n.(*syntax.Import); ok && i.Target == nil {
			r.importAll = true
			if s.parent != nil {
				syntax.Fail(i.Pos, "import * only allowed at module level")
			}
		}
		syntax.Children(n, func(child syntax.Node) { r.visit(s, child) })
		r.noteWrites(n)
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
		} else if s.names[name] = s.lookup(name); s.names[name] == nil {
			syntax.Fail(d.Pos, "no binding for nonlocal '%s' found", name)
		}
	}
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
