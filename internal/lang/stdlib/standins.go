package stdlib

import (
	"fmt"
	"slices"
	"strings"
)

// hollow are the modules that programs import more often than they use, by why they have nothing in them.
var hollow = map[string]string{
	"scripts cannot run other programs": "subprocess webbrowser",
	"scripts cannot open connections":   "socket ssl select urllib urllib.request urllib.error http http.client",
	"there is no interface to C":        "ctypes",
	"numjit has no debugger":            "pdb",
	"numjit opens no window":            "tkinter turtle",
	"numjit leaves this module out": "asyncio bz2 cmd code difflib dis email fileinput getpass html logging.config logging.handlers lzma " +
		"pydoc shelve shlex sqlite3 stat tarfile tokenize tracemalloc unicodedata unittest.mock urllib.parse xml xml.etree xml.etree.ElementTree",
}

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
				return fmt.Sprintf("from _standins import %s as _make\n__getattr__ = _make(__name__, %q)\n", maker, argument)
			}
		}
	}
	return ""
}
