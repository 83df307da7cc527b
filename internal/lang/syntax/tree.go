// Package syntax scans and parses Python.
package syntax

// Pos is a place in a script. Lines and columns count from 1, columns in bytes.
type Pos struct{ Line, Col int32 }

// Position returns p, so that every node that embeds a Pos is a Node.
func (p Pos) Position() Pos { return p }

// A Node is an expression or a statement.
type Node interface{ Position() Pos }

// Expr and Stmt say which sort of node a field holds.
type (
	Expr = Node
	Stmt = Node
)

// The values of literals that Go has no type for.
type (
	// Bytes is the value of b"…".
	Bytes string
	// Ellipsis is the value of "...".
	Ellipsis struct{}
	// HugeInt is the text of an integer from 2^64 up.
	HugeInt string
)

// Expressions.
type (
	// Name is an identifier.
	Name struct {
		Pos
		ID string
	}
	// Literal holds nil, a bool, int, uint (from 2^63), float64, complex128, string,
	// Bytes, Ellipsis or HugeInt.
	Literal struct {
		Pos
		Value any
	}
	// FString joins string literals and fields.
	FString struct {
		Pos
		Parts []Expr
	}
	// Field is {X!Conversion:Spec} in an f-string. Conversion and Spec may be zero.
	Field struct {
		Pos
		X          Expr
		Conversion byte
		Spec       Expr
	}
	// Unary is Op X, for "-", "+", "~" and "not".
	Unary struct {
		Pos
		Op string
		X  Expr
	}
	// Binary is X Op Y, for an arithmetic or bitwise operator.
	Binary struct {
		Pos
		Op   string
		X, Y Expr
	}
	// Logical is X and Y, or X or Y.
	Logical struct {
		Pos
		Op   string
		X, Y Expr
	}
	// Compare is Operands[0] Ops[0] Operands[1] Ops[1] ….
	Compare struct {
		Pos
		Ops      []string
		Operands []Expr
	}
	// Conditional is Then if Test else Else.
	Conditional struct {
		Pos
		Test, Then, Else Expr
	}
	// Walrus is Target := X.
	Walrus struct {
		Pos
		Target *Name
		X      Expr
	}
	// Attribute is X.Name.
	Attribute struct {
		Pos
		X    Expr
		Name string
	}
	// Subscript is X[Index].
	Subscript struct {
		Pos
		X, Index Expr
	}
	// Slice is Start:Stop:Step, any of which may be nil.
	Slice struct {
		Pos
		Start, Stop, Step Expr
	}
	// Call is Func(Args, Keywords).
	Call struct {
		Pos
		Func     Expr
		Args     []Expr
		Keywords []Keyword
	}
	// Starred is *X, in a display, a call or a target.
	Starred struct {
		Pos
		X Expr
	}
	// Sequence is a tuple, list or set display.
	Sequence struct {
		Pos
		Kind  Container
		Items []Expr
	}
	// DictDisplay is {Keys[0]: Values[0], …}. A nil key stands for **value.
	DictDisplay struct {
		Pos
		Keys, Values []Expr
	}
	// Comprehension builds a list, set, dict or generator. Only a dict has a Key.
	Comprehension struct {
		Pos
		Kind      Container
		Key, Item Expr
		Clauses   []Clause
	}
	// Function is a lambda, or what a def binds. Defaults has an entry, perhaps nil, for
	// each of Params: first the positional ones, then the keyword-only ones.
	Function struct {
		Pos
		Name                       string
		Params                     []string
		Defaults                   []Expr
		PositionalOnly, Positional int
		VarArgs, VarKeywords       string
		Annotations                []Annotation
		Body                       []Stmt
	}
	// Class is what a class statement binds. Generic says that it has type parameters.
	Class struct {
		Pos
		Name     string
		Bases    []Expr
		Keywords []Keyword
		Generic  bool
		Body     []Stmt
	}
	// Yield is "yield X", where X may be nil, or "yield from X".
	Yield struct {
		Pos
		X    Expr
		From bool
	}
	// Hint is an annotation. Its value is that of X or, if X is nil or raises, its Text.
	Hint struct {
		Pos
		X    Expr
		Text string
	}
)

// An Annotation is the text that follows a parameter, or the arrow for the name "return".
type Annotation struct {
	Name, Text string
	Postponed  bool // it stays text
}

// Keyword is Name=X in a call, or **X when Name is empty.
type Keyword struct {
	Name string
	X    Expr
}

// Clause is "for Target in Iter" with the "if" tests that follow it.
type Clause struct {
	Target, Iter Expr
	Tests        []Expr
}

// Container says what a display or a comprehension builds.
type Container uint8

// The containers.
const (
	Tuple Container = iota
	List
	Set
	Dict
	Generator
)

// Statements. A def or a class is an Assign of a Function or a Class, inside a Call for each decorator.
type (
	// ExprStmt evaluates X.
	ExprStmt struct {
		Pos
		X Expr
	}
	// Assign is Targets[0] = Targets[1] = … = X.
	Assign struct {
		Pos
		Targets []Expr
		X       Expr
	}
	// AugAssign is Target Op= X.
	AugAssign struct {
		Pos
		Op        string
		Target, X Expr
	}
	// Annotate is "Name: Hint". Any assignment is a statement of its own.
	Annotate struct {
		Pos
		Name string
		Hint *Hint
	}
	// Delete is del Target.
	Delete struct {
		Pos
		Target Expr
	}
	// Jump is "break" or "continue".
	Jump struct {
		Pos
		Word string
	}
	// Return is return X. X may be nil.
	Return struct {
		Pos
		X Expr
	}
	// Raise is raise X from Cause. Either may be nil.
	Raise struct {
		Pos
		X, Cause Expr
	}
	// Assert is assert Test, Message. Message may be nil.
	Assert struct {
		Pos
		Test, Message Expr
	}
	// Declare is a "global" or "nonlocal" statement.
	Declare struct {
		Pos
		Word  string
		Names []string
	}
	// Import binds Target to Module, or to its member Member. For "import a.b", Top is
	// set and Target is bound to a. For "from a import *", Target is nil. A relative
	// Module starts with its dots.
	Import struct {
		Pos
		Module, Member string
		Top            bool
		Target         *Name
	}
	// If holds an elif as the only statement of Else.
	If struct {
		Pos
		Test       Expr
		Body, Else []Stmt
	}
	// While is a while loop.
	While struct {
		Pos
		Test       Expr
		Body, Else []Stmt
	}
	// For is a for loop.
	For struct {
		Pos
		Target, Iter Expr
		Body, Else   []Stmt
	}
	// Try is a try statement.
	Try struct {
		Pos
		Body          []Stmt
		Handlers      []Handler
		Star          bool // they are except* clauses
		Else, Finally []Stmt
	}
	// With has one manager, X; several are nested. Target may be nil.
	With struct {
		Pos
		X, Target Expr
		Body      []Stmt
	}
)

// Handler is "except Type as Target". Either may be nil.
type Handler struct {
	Pos
	Type, Target Expr
	Body         []Stmt
}
