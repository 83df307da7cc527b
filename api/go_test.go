package api_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/testing/apilist"
)

func TestGoAPIIsListed(t *testing.T) {
	var features []string
	for _, pkg := range publicPackages(t) {
		features = append(features, exports(pkg)...)
	}
	for _, line := range features {
		if strings.Contains(line, "/internal/") {
			t.Errorf("users cannot name a type of %s", line)
		}
	}
	apilist.Check(t, "go.txt", features, nil)
}

// exports describes each exported name of pkg as far as a program can depend on it.
func exports(pkg *types.Package) (lines []string) {
	qualify := func(other *types.Package) string {
		if strings.Contains(other.Path(), "/internal/") {
			return other.Path()
		}
		return other.Name()
	}
	add := func(name, format string, args ...any) {
		lines = append(lines, strings.TrimPrefix(pkg.Path(), module)+"."+name+" "+fmt.Sprintf(format, args...))
	}
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			add(name, "const %s = %s", types.TypeString(object.Type(), qualify), object.Val().ExactString())
		case *types.Var:
			add(name, "var %s", types.TypeString(object.Type(), qualify))
		case *types.Func:
			add(name, "func%s", signature(object.Signature(), qualify))
		case *types.TypeName:
			typ, kind := types.Unalias(object.Type()), "struct"
			if fields, ok := typ.Underlying().(*types.Struct); ok {
				for field := range fields.Fields() {
					if field.Exported() {
						add(name+"."+field.Name(), "field %s", types.TypeString(field.Type(), qualify))
					}
				}
			} else {
				kind = types.TypeString(typ.Underlying(), qualify)
			}
			add(name, "type %s", kind)
			if kind == "struct" && types.Comparable(typ) && types.NewMethodSet(typ).Len() > 0 {
				add(name, "comparable")
			}
			for method := range types.NewMethodSet(types.NewPointer(typ)).Methods() {
				f, receiver := method.Obj().(*types.Func), "pointer method"
				if types.NewMethodSet(typ).Lookup(pkg, f.Name()) != nil {
					receiver = "method"
				}
				if f.Exported() {
					add(name+"."+f.Name(), "%s%s", receiver, signature(f.Signature(), qualify))
				}
			}
		}
	}
	return lines
}

// signature leaves out the names of parameters and results, which may change.
func signature(s *types.Signature, qualify types.Qualifier) string {
	unnamed := func(vars *types.Tuple) *types.Tuple {
		var bare []*types.Var
		for v := range vars.Variables() {
			bare = append(bare, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(bare...)
	}
	var generic []string
	for p := range s.TypeParams().TypeParams() {
		generic = append(generic, p.String()+" "+types.TypeString(p.Constraint(), qualify))
	}
	plain := types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
	text := strings.TrimPrefix(types.TypeString(plain, qualify), "func")
	if generic != nil {
		return "[" + strings.Join(generic, ", ") + "]" + text
	}
	return text
}

// goNames returns every exported name, as in "np.Add" and "np.Array.Add".
func goNames(t *testing.T) map[string]bool {
	names := map[string]bool{}
	for _, pkg := range publicPackages(t) {
		for _, line := range exports(pkg) {
			name, _, _ := strings.Cut(line, " ")
			names[name[strings.LastIndexByte(name, '/')+1:]] = true
		}
	}
	return names
}

func TestDocsNameRealFunctions(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*/*.md")
	names := goNames(t)
	qualified := regexp.MustCompile("[`( ]((?:np\\w*|dtype|linalg|fft|random|polynomial|emath|script|ma|special|zarr|s3|web|chunked)\\.[A-Z]\\w*)")
	inScripts := scriptNames{}
	inScripts.add("np", numpy.Import("numpy"))
	for _, path := range append(pages, "../README.md", "../docs/architecture.md") {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range qualified.FindAllStringSubmatch(string(page), -1) {
			if _, inScript := inScripts[match[1]]; !names[match[1]] && !inScript {
				t.Errorf("%s names %s, which does not exist", path, match[1])
			}
		}
	}
}

// An option lives in np if np has its keyword. Only script has an Option type of its own.
func TestNoPackageRepeatsAnOptionOfNP(t *testing.T) {
	names := goNames(t)
	for name := range names {
		pkg, rest, _ := strings.Cut(name, ".")
		if strings.HasPrefix(rest, "With") && pkg != "np" && pkg != "script" && names["np."+rest] {
			t.Errorf("%s repeats np.%s", name, rest)
		}
	}
}

func TestCommentsNameRealOptions(t *testing.T) {
	sources, err := publicSources()
	if err != nil {
		t.Fatal(err)
	}
	names, option := goNames(t), regexp.MustCompile(`(\w+\.)?\bWith[A-Z]\w*`)
	for _, paths := range sources {
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			for _, decl := range file.Decls {
				f, ok := decl.(*ast.FuncDecl)
				if !ok || !f.Name.IsExported() || f.Recv != nil && f.Doc == nil {
					continue
				}
				if !strings.HasPrefix(f.Doc.Text(), f.Name.Name) {
					t.Errorf("%s: the comment of %s must start with its name", path, f.Name)
				}
				for _, name := range option.FindAllString(strings.TrimPrefix(f.Doc.Text(), f.Name.Name), -1) {
					if !names[name] && !names[file.Name.Name+"."+name] {
						t.Errorf("%s: the comment of %s names %s, which does not exist", path, f.Name, name)
					}
				}
			}
		}
	}
}
