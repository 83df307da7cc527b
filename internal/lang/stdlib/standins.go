package stdlib

import (
	"fmt"
	"slices"
	"strings"
)

const notIncluded = "numjit leaves this module out"

// hollow are the modules that programs import more often than they use, by why they have nothing in them.
var hollow = map[string]string{
	"scripts cannot run other programs": "subprocess webbrowser",
	"scripts cannot open connections":   "socket ssl select urllib urllib.request urllib.error http http.client",
	"there is no interface to C":        "ctypes",
	"numjit has no debugger":            "pdb",
	"numjit opens no window":            "tkinter turtle",
	notIncluded: "cmd code difflib dis fileinput getpass logging.config logging.handlers " +
		"pydoc shelve shlex stat tarfile tokenize tracemalloc unicodedata unittest.mock",
}

// strays are modules of Python's that are hollow with all their submodules. Editors import from them when
// a variable shares its name with one of theirs. Modules that programs import to test for a system or a feature are not here.
const strays = "asyncio bdb codeop compileall ctypes dbm email encodings filecmp ftplib gettext hmac html http idlelib imaplib ipaddress " +
	"mailbox mimetypes modulefinder netrc ntpath nturl2path opcode pickletools pkgutil plistlib poplib pty py_compile pyclbr pydoc_data " +
	"pyexpat quopri sched selectors smtplib socketserver sqlite3 sre_compile sre_constants sre_parse stringprep symtable sysconfig syslog " +
	"tabnanny this tkinter token trace tty turtledemo urllib venv wsgiref xml xmlrpc zipapp zipimport"

// aliases are other names of modules, by the module. Editors write imports from NumPy's private ones.
var aliases = map[string]string{
	"numpy": "numpy.core numpy.core.arrayprint numpy.core.einsumfunc numpy.core.fromnumeric numpy.core.function_base numpy.core.getlimits " +
		"numpy.core.multiarray numpy.core.numeric numpy.core.numerictypes numpy.core.shape_base numpy.core.umath",
	"numpy.char": "numpy.core.defchararray", "numpy.rec": "numpy.core.records", "numpy.typing": "numpy._typing",
	"os.path": "posixpath genericpath", "cProfile": "profile", "multiprocessing": "multiprocessing.pool",
}

// standIn returns the text of a module that is hollow or an alias, or "".
func standIn(name string) string {
	name = strings.Replace(name, "numpy._core", "numpy.core", 1)
	for maker, table := range map[string]map[string]string{"lacking": hollow, "forwarding": aliases} {
		for argument, names := range table {
			if slices.Contains(strings.Fields(names), name) {
				return madeBy(maker, argument)
			}
		}
	}
	if isStray(name) {
		return madeBy("lacking", notIncluded)
	}
	return ""
}

func isStray(name string) bool {
	top, _, _ := strings.Cut(name, ".")
	return slices.Contains(strings.Fields(strays), top)
}

func madeBy(maker, argument string) string {
	return fmt.Sprintf("from _standins import %s as _make\n__getattr__ = _make(__name__, %q)\n", maker, argument)
}
