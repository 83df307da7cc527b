//go:build unix

package sweep

import "strings"

func lines(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == '\n' || c == '¦' })
}

// helpers are the functions that the values below may call.
var helpers = map[string]string{
	"module(": "module = __import__\n",
	"wide(":   "def wide(v, *shape): return np.broadcast_to(v, shape)\n",
	"ring(":   "def ring(kind):\n a = [1]; b = kind([a]); a[0] = b; return b\n",
	"mirror(": "def mirror():\n d = {}; d['a'] = d['names'] = d['formats'] = d['state'] = d; return d\n",
	"nest(":   "def nest(v, depth, width=1, kind=list):\n for _ in range(depth): v = kind([v] * width)\n return v\n",
	"coil(":   "def coil(shape):\n a = np.empty(shape, object); a.fill(None); a[(0,) * a.ndim] = a; return a\n",
	"Meddler": "class Meddler:\n def __bool__(self, *a):\n  if type(p0) is np.ndarray: p0.fill(None); p0.resize(0, refcheck=False)\n  return True\n __add__ = __mul__ = __sub__ = __lt__ = __eq__ = __ge__ = __le__ = __float__ = __int__ = __repr__ = __bool__\n",
	"meddle":  "def meddle(*a, **k):\n if type(p0) in (list, dict, set): p0.clear()\n for v in a + (p0,):\n  if type(v) is np.ndarray: v.resize(0, refcheck=False)\n return 1\n",
}

var ordinaryValues = lines(`
0¦1¦1¦2¦2¦3¦-1¦0.5¦True¦None¦'a'¦'f8'¦(2, 3)¦(0, 1)¦[0, 1]¦[1, 2, 3]¦[0.2, 0.3, 0.5]¦len
np.arange(3)¦np.arange(3.)¦np.arange(3.)¦np.eye(3)¦np.eye(3) + 1¦np.ones((2, 3, 3), 'f4')¦np.arange(3) > 0
np.array(['a b', 'c', ''])¦np.arange(3).astype('M8[D]')¦np.array([1, 2.5, 3], object)¦np.array(['a b', 'c', ''], 'T')¦np.zeros(3, 'i4,f8')¦[np.eye(3), np.eye(3)]¦lambda *a, **k: a[0]`)

var extremeValues = lines(`
None¦False¦...¦-2¦63¦64¦65¦1000¦70000¦10**6¦2**27¦2**31 - 1¦2**31¦2**32¦2**40¦2**61¦2**62¦2**63 - 1¦2**63¦0xffffffffffffffff
-2**31¦-2**40¦-2**63¦-2**63 + 1¦np.nan¦np.inf¦-np.inf¦1e308¦-1e308¦5e-324¦1e18¦-0.0¦1j¦complex(np.nan, np.inf)
np.int8(-128)¦np.uint64(0xffffffffffffffff)¦np.float16(65504)¦np.True_¦np.str_('a')¦np.void(b'')¦np.zeros(1, 'i4,f8')[0]
np.datetime64('NaT')¦np.timedelta64('NaT')¦np.datetime64(2**63 - 1, 'Y')¦np.datetime64(-2**63 + 1, 'D')¦np.timedelta64(2**62, 'as')¦np.timedelta64(0, 'D')
''¦'\0'¦'é\U0010ffff'¦'a' * 70000¦b''¦b'\xff' * 8¦'%999999999999d'¦'%.2000000000f'¦'{:2000000000}'¦'2000000000'¦'.2000000000f'¦'1 2,3'¦'secret.npy'
'U0'¦'V0'¦'S2000000000'¦'U500000000'¦'(0,)i4'¦'(40000,40000)u1'¦'M8'¦'m8[2147483647as]'¦'>c8'¦'f2'¦'?'¦np.dtype([])¦np.dtype([('a', [], (2**19,))])¦np.dtype(('f8', (1,) * 64))¦str¦int
()¦[]¦{}¦set()¦[[]]¦[None]¦[[1], [1, 2]]¦['a', 1]¦{'a': 1}¦{1, 2}¦slice(None)¦slice(2**63 - 1, -2**63, -2**63)¦slice(0, 2**40)¦slice(0, 1, 1e18j)
(2**62, 2**62)¦(2**31, 2**31)¦(0, 2**62)¦(2**40, 0)¦(2**40,)¦(-1, -1)¦(-2**63, 2**63 - 1)¦(0, 0)¦(1,) * 64¦(1,) * 65¦(2,) * 40¦tuple(range(64))¦[2**62] * 3¦[np.nan, np.inf]¦[-1e308, 1e308]¦[[0, 1]] * 40¦[np.ones(2)] * 70¦[1] * 70000
range(2**62)¦range(-2**63, 2**63 - 1)¦range(0)¦map(abs, range(2**62))¦(v for v in range(2**62))¦ring(list)¦ring(tuple)¦mirror()¦nest(1, 64)¦nest(1, 1500)¦nest(1, 60, 2)¦nest(1, 60, 2, tuple)¦nest([], 40, 2)¦[[0] * 30000] * 30000¦['a' * 70000] * 70000¦[np.ones(70000)] * 70000
meddle¦lambda *a, **k: None¦lambda *a, **k: wide(1, 2**40)¦np.add¦np¦ValueError('a')
np.array(1)¦np.array(np.nan)¦np.array('')¦np.zeros(0)¦np.zeros(0, int)¦np.zeros((0, 0))¦np.zeros((3, 0))¦np.zeros((0, 3), 'U1')¦np.ones((1,) * 64)¦np.ones((1,) * 63, int)¦np.ones((1,) * 33, bool)¦np.zeros((0,) * 64)
np.zeros((0, 2**40))¦np.zeros((2**40, 0))¦np.zeros((2**40, 0), int)¦np.zeros((2**40, 0, 0))¦np.zeros((0, 2**29, 2**29))¦np.zeros((2**31, 0, 2**31), bool)¦np.zeros((2**40, 0), 'U1')¦np.zeros((2**40, 3, 0), complex)
wide(1., 2**40)¦wide(1, 2**40)¦wide(0, 2**59)¦wide(True, 2**63 - 1)¦wide(False, 2**40)¦wide(np.int8(1), 2**31, 2**31)¦wide(1., 2**20, 2**20)¦wide(1j, 2**20, 2**20)¦wide(np.eye(3), 2**40, 3, 3)¦wide(np.arange(3), 2**40, 3)¦wide(np.ones((3, 1)), 3, 2**40)¦wide(1., *(2,) * 50)¦wide(1, 2**26)
wide('a', 2**40)¦wide(b'a', 2**20, 2**20)¦wide(np.datetime64(1, 'D'), 2**40)¦wide(np.zeros(1, 'i4,f8'), 2**40)¦np.lib.stride_tricks.as_strided(np.zeros(1), (2**40,), (0,))¦np.lib.stride_tricks.as_strided(np.zeros(1), (1, 1), (2**63 - 1, -2**63))
np.zeros(3, 'V0')¦np.zeros(2**60, 'V0')¦np.zeros((2**20, 2**20), [])¦np.zeros(3, [('a', 'U0')])['a']¦np.zeros(2**50, [('a', 'S0')])['a']¦np.zeros(3, [('a', 'i4', (0, 2**30))])¦np.zeros(3, 'V3')¦np.array(['a' * 70000])
np.full(3, np.nan)¦np.full((3, 3), np.nan)¦np.full((3, 3), np.inf, 'c8')¦np.array([-np.inf, 0, np.inf])¦np.array([-1e308, 5e-324, 1e308])¦np.eye(3) * 1e308¦np.zeros((3, 3))¦np.array([-2**63, 0, 2**63 - 1])¦np.full(3, 2**62)¦np.full(3, 0xffffffffffffffff, 'u8')¦np.array([0, 1, 2**40])¦np.array([-2**63, 2**63 - 1, 0]).view('M8[s]')¦np.array([-2**63, 2**63 - 1, 1]).view('m8[D]')
np.full(3, 255, 'u1').view(bool)¦np.full(3, -1, 'i4').view('U1')¦np.array([b'\xff', b'1', b''])¦np.arange(3, dtype='>i2')[::-1]¦np.eye(3, dtype='f2').T¦np.ones(25, 'u1')[1:].view('f8')¦np.arange(70000.)¦np.ones((300, 300))
object¦'T'¦'i1,O'¦'(2,)O'¦np.dtype('f8', metadata={1: 2})¦np.array(None)¦np.array([None, [1], {}], object)¦np.full((3, 3), 2**70)¦np.ones(3, 'i1,O')¦np.ones(3, 'i1,O')[0]¦np.array(['a', None, ''], np.dtypes.StringDType(na_object=None))¦np.array(['a', np.nan, ''], np.dtypes.StringDType(na_object=np.nan))
wide(np.array(1, object), 2**40)¦wide(np.array('a', 'T'), 2**40)¦wide(np.array('a' * 70000, 'T'), 70000)¦wide(np.array('a' * 70000, object), 70000)¦np.zeros((2**40, 0), object)¦coil(())¦coil(3)¦np.full(3, Meddler())¦np.full((3, 3), Meddler())
x¦x.T¦x[0]¦x[0]¦x.base¦x.view(int)[0]¦x.flat¦(np.arange(3.) * 2 + 1)¦wide(1., 2**40) + 1¦(x, x)`)

// objects are the receivers of the methods that none of the values above has.
var objects = lines(`
np.random.default_rng(1)¦np.random.RandomState(1)¦np.random.PCG64(1)¦np.random.MT19937(1)¦np.random.Philox(1)¦np.random.SFC64(1)¦np.random.SeedSequence(1)
np.poly1d([1, 2, 3])¦np.vectorize(abs)¦np.vectorize(meddle)¦np.frompyfunc(meddle, 2, 1)¦np.char.array(['a b'])¦np.broadcast(x, 1)¦np.broadcast(wide(1, 2**40), 1)¦np.nditer(x)¦np.ndenumerate(x)¦np.ndindex(2, 3)¦np.eye(3).flat¦wide(1, 2**40).flat
np.eye(3).flags¦x.flags¦np.dtype('i4,f8')¦np.dtype('f8')¦np.finfo(float)¦np.iinfo(int)¦np.busdaycalendar()¦np.errstate()¦np.printoptions()
np.rec.array([(1, 2.)])¦np.rec.array([(1, 2.)])[0]¦np.datetime64(1, 's').item()¦np.datetime64(1, 'D').item()¦np.timedelta64(1, 's').item()
np.maximum¦np.divmod¦np.negative¦np.power¦np.logical_or¦np.float64(1)¦np.r_¦np.c_¦np.s_¦np.mgrid¦np.ogrid¦{1: 2}.items()¦b'a b'¦'a {} %s'
bytearray(b'ab')¦memoryview(b'ab')¦frozenset([1])¦module('collections').deque([1, 2], 3)¦module('collections').OrderedDict(a=1)¦module('collections').defaultdict(list)
module('re').compile('(a)|b')¦module('re').match('(?P<a>a)(b)?', 'a')¦module('struct').Struct('<2h')¦module('random').Random(1)¦module('hashlib').md5()
module('io').BytesIO(b'a b')¦module('io').StringIO('a b')¦module('csv').reader(['a,b'])¦module('functools').partial(abs)¦module('datetime').time(1)¦module('datetime').timezone.utc`)

// modulesInGo are the standard modules that have Go members, besides math.
var modulesInGo = strings.Fields("base64 collections copy csv datetime functools gc gzip hashlib heapq inspect io itertools json operator os pickle random re struct sys time zlib")

// usualValues suit the parameters of these names, which few of the values above get past.
var usualValues = map[string][]string{
	"axis": lines("0¦1¦-1"), "dtype": lines("'f4'¦int¦complex¦bool¦'U3'¦'M8[s]'¦object¦'T'"), "shape": lines("3¦(3, 3)"), "size": lines("3¦(3, 3)"),
	"out": lines("np.zeros(3)¦np.zeros((3, 3))¦np.zeros(())¦np.zeros(3, int)"), "order": lines("'F'¦'K'¦'f0'"), "casting": lines("'unsafe'"),
	"subscripts": lines("'i,i'¦'ij,jk'¦'...i->...'¦'ii->i'¦'...,...'"), "strides": lines("(8,)¦(0, 8)"), "ord": lines("1¦2¦'nuc'¦np.inf"),
	"bins": lines("3¦'auto'¦'fd'¦'stone'¦'doane'¦[0, 1, 2]"), "unit": lines("'D'¦'as'¦'Y'"), "buffer": lines("b'a' * 72¦np.zeros(9)"),
	"mode": lines("'wrap'¦'clip'¦'full'¦'same'¦'reflect'¦'symmetric'¦'edge'¦'mean'¦'median'¦'linear_ramp'¦'complete'¦'raw'"),
}

// forms are what scripts can do other than call. p0, p1 and p2 stand for values.
var forms = lines(`
r = p0[p1]¦r = p0[p1, p2]¦r = p0[p1:p2]¦r = p0[::p1]¦r = p0[..., None, p1]¦p0[p1] = p2¦p0[...] = p1¦p0[p1, p1] = p2¦p0[p1:] = p2¦p0[p1] += p2¦del p0[p1]
r = p0.flat[p1]¦p0.flat[p1] = p2¦r = p0(p1)¦r = p0(p1, p2)¦r = max(*p0)¦r = dict(**p0)¦r = [*p0]¦r = {p0: p1}¦a, *r = p0¦r = [v for v in p0]¦r = not p0¦r = -p0¦r = ~p0
r = f'{p0:{p1}}'¦r = f'{p0!r} {p0}'¦raise ValueError(p0)¦assert 0, p0¦raise p0¦with p0 as r: pass¦r = p0 in p1¦r = p0 * p1 + p2¦r = (p0 - p1).sum()¦r = np.r_[p0, p1]¦r = np.c_[p0, p1]¦r = np.mgrid[p0, p1]¦r = np.ogrid[p0:p1:p2]
for i in range(300): r = p0[p1]¦for i in range(300): p0[p1] = p2¦for i in range(300): r = p0[i, p1]¦for i in range(300): p0[i] = p1¦for i in range(300): p0[i:p1] += p2¦for i in range(300): r = p0[i:p1].sum()¦for i in range(300): r = np.dot(p0, p1)¦for r in p0: p1 += r
np.set_printoptions(threshold=p1, edgeitems=p2); r = p0¦np.set_printoptions(precision=p1, linewidth=p2, floatmode='fixed'); r = p0
g = np.random.RandomState(1); g.set_state(('MT19937', np.ones(624, 'u4'), p0, p1, p2)); r = g.rand(999)
g = np.random.Philox(1); s = g.state; s['buffer_pos'] = p0; s['has_uint32'] = p1; g.state = s; r = g.random_raw(99)
g = np.random.MT19937(1); s = g.state; s['state'] = {'key': p0, 'pos': p1}; g.state = s; r = g.random_raw(999)
v = p0[1:]; p0.resize(p1, refcheck=False); v[...] = 1; r = v¦r = np.ndarray(p0, 'u1', x, p1)¦r = np.lib.stride_tricks.as_strided(x, p0, p1).copy()`)

var operators = strings.Fields("+ - * / // % ** @ << >> & | ^")
