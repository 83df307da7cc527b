package sample

import (
	"math"

	"github.com/numjit/numjit/internal/algo/random/libm"
)

// binomialSetup is what was derived from the last parameters, where p is at most a half.
type binomialSetup struct {
	n    int
	p, q float64

	atZero float64 // for inversion: the probability of no success
	bound  int

	mode                int // for BTPE
	variance            float64
	middle, left, right float64
	height              float64 // of the parallelograms
	leftRate, rightRate float64 // of the exponential tails
	area1, area2, area3 float64 // running totals: the triangle, the parallelograms, the left tail
	area4               float64
}

// Binomial returns the successes in n trials.
func (s *Sampler) Binomial(n int, p float64) int {
	switch {
	case !s.Legacy && (n == 0 || p == 0):
		return 0
	case p <= 0.5:
		return s.rareSuccesses(n, p)
	}
	return n - s.rareSuccesses(n, 1-p)
}

func (s *Sampler) rareSuccesses(n int, p float64) int {
	b, mean := &s.binomial, float64(float64(n)*p)
	known := b.n == n && b.p == p && b.q != 0
	if mean > 30 {
		if !known {
			*b = newBTPE(n, p)
		}
		return s.btpe(b)
	}
	if !known {
		logAtZero := float64(float64(n) * s.log1m(p))
		if p < 1e-15 && logAtZero+mean < -2 { // RandomState's 1-p lost so much that the search would hardly ever end
			logAtZero = -mean
		}
		*b = binomialSetup{n: n, p: p, q: 1 - p, atZero: libm.Exp(logAtZero)}
		b.bound = truncate(min(float64(n), mean+float64(10*math.Sqrt(float64(mean*b.q)+1))))
	}
	k, mass, u := 0, b.atZero, s.Float64()
	for u > mass {
		if k++; k > b.bound {
			k, mass, u = 0, b.atZero, s.Float64()
		} else {
			u, mass = u-mass, float64(n-k+1)*p*mass/(float64(k)*b.q)
		}
	}
	return k
}

func newBTPE(n int, p float64) binomialSetup {
	peak := float64(float64(n)*p) + p
	b := binomialSetup{n: n, p: p, q: 1 - p, mode: floor(peak), variance: float64(n) * p * (1 - p)}
	b.area1 = math.Floor(float64(2.195*math.Sqrt(b.variance))-float64(4.6*b.q)) + 0.5
	b.middle = float64(b.mode) + 0.5
	b.left, b.right = b.middle-b.area1, b.middle+b.area1
	b.height = 0.134 + 20.5/(15.3+float64(b.mode))
	rate := func(a float64) float64 { return a * (1 + float64(a/2)) }
	b.leftRate, b.rightRate = rate((peak-b.left)/(peak-float64(b.left*p))), rate((b.right-peak)/(b.right*b.q))
	b.area2 = float64(b.area1 * (1 + float64(2*b.height)))
	b.area3 = b.area2 + b.height/b.leftRate
	b.area4 = b.area3 + b.height/b.rightRate
	return b
}

// btpe is Kachitvichyanukul and Schmeiser's rejection from a triangle, parallelograms and exponentials.
func (s *Sampler) btpe(b *binomialSetup) int {
	for {
		u, v := float64(s.Float64()*b.area4), s.Float64()
		var k int
		var possible bool
		switch {
		case u <= b.area1:
			return floor(b.middle - float64(b.area1*v) + u)
		case u <= b.area2:
			x := b.left + (u-b.area1)/b.height
			v = float64(v*b.height) + 1 - math.Abs(float64(b.mode)-x+0.5)/b.area1
			k, possible = floor(x), v <= 1
		case u <= b.area3:
			k = floor(b.left + libm.Log(v)/b.leftRate)
			possible, v = k >= 0 && v != 0, v*(u-b.area2)*b.leftRate
		default:
			k = floor(b.right - libm.Log(v)/b.rightRate)
			possible, v = k <= b.n && v != 0, v*(u-b.area3)*b.rightRate
		}
		if possible && b.accepts(k, v, s.Legacy) {
			return k
		}
	}
}

// accepts reports whether v is at most the probability of k over that of the mode.
func (b *binomialSetup) accepts(k int, v float64, legacy bool) bool {
	distance := max(k-b.mode, b.mode-k)
	d := float64(distance)
	if distance <= 20 || d >= float64(b.variance/2)-1 {
		odds, ratio := b.p/b.q, 1.0
		a := odds * (float64(b.n) + 1)
		for i := b.mode + 1; i <= k; i++ {
			ratio *= a/float64(i) - odds
		}
		for i := k + 1; i <= b.mode; i++ {
			ratio /= a/float64(i) - odds
		}
		return v <= ratio
	}
	slack := float64(d / b.variance * ((float64(d*(d/3+0.625))+1.0/6)/b.variance + 0.5))
	estimate, logV := float64(-distance*distance)/(2*b.variance), libm.Log(v)
	if logV < estimate-slack || logV > estimate+slack {
		return logV < estimate-slack
	}
	// RandomState keeps two slips of the published algorithm: a digit, and the sign of the last terms.
	lead, sign := 13860.0, -1.0
	if legacy {
		lead, sign = 13680, 1
	}
	correction := func(x float64) float64 {
		square := x * x
		return (lead - (462-(132-(99-140/square)/square)/square)/square) / x / 166320
	}
	n := float64(b.n)
	x, f, z, w := float64(k)+1, float64(b.mode)+1, n+1-float64(b.mode), n-float64(k)+1
	return !(logV > float64(b.middle*libm.Log(f/x))+float64((float64(b.n-b.mode)+0.5)*libm.Log(z/w))+
		float64(float64(k-b.mode)*libm.Log(w*b.p/(x*b.q)))+
		correction(f)+correction(z)+sign*correction(x)+sign*correction(w))
}
