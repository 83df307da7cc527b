package sample

import "github.com/numjit/numjit/internal/array/core"

// Multinomial spreads n trials over counts, which start as zeros. The last takes what the others leave.
func (s *Sampler) Multinomial(counts []int, n int, p []float64) {
	left := 1.0
	for i := range len(p) - 1 {
		if share := p[i] / left; share >= 0 {
			counts[i] = s.Binomial(n, min(share, 1))
		}
		if n -= counts[i]; n == 0 {
			return
		}
		left -= p[i]
	}
	if len(p) > 0 {
		counts[len(p)-1] = n
	}
}

// Dirichlet fills dst with gammas, and scales them to a sum of 1.
func (s *Sampler) Dirichlet(dst, alpha []float64) {
	sum := 0.0
	for i, a := range alpha {
		dst[i] = s.Gamma(a)
		sum += dst[i]
	}
	inverse := 1 / sum
	for i := range dst {
		dst[i] *= inverse
	}
}

// BreakStick is Dirichlet for an alpha so small that all the gammas might be 0.
func (s *Sampler) BreakStick(dst, alpha []float64) {
	sum := 0.0
	for i := len(alpha) - 1; i >= 0; i-- { // dst holds the sum of the later alphas until its turn
		dst[i] = sum
		sum += alpha[i]
	}
	if sum == 0 {
		return
	}
	stick := 1.0
	for i, later := range dst[:len(dst)-1] {
		share := s.Beta(alpha[i], later)
		dst[i], stick = stick*share, stick*(1-share)
		if later == 0 {
			break
		}
	}
	dst[len(dst)-1] = stick
}

// An Urn holds items of several colours, of which samples of N are drawn without replacement.
type Urn struct {
	Colors   []int
	Total, N int

	items []int // the colour of each item, for ByCount
}

// draw calls count with the size of the sample, or of the rest if that is less.
func (u *Urn) draw(counts []int, count func(n int)) {
	if u.N <= u.Total/2 {
		count(u.N)
		return
	}
	count(u.Total - u.N)
	for i, all := range u.Colors {
		counts[i] = all - counts[i]
	}
}

// ByMarginals draws one sample into counts, which start as zeros, a colour at a time.
func (s *Sampler) ByMarginals(counts []int, u *Urn) {
	u.draw(counts, func(n int) {
		left := u.Total
		for i := 0; n > 0 && i < len(counts)-1; i++ {
			left -= u.Colors[i]
			counts[i] = s.Hypergeometric(u.Colors[i], left, n)
			n -= counts[i]
		}
		counts[len(counts)-1] = n
	})
}

// ByCount is ByMarginals an item at a time.
func (s *Sampler) ByCount(env *core.Env, counts []int, u *Urn) {
	if u.items == nil {
		u.items = core.Scratch[int](env, u.Total)[:0]
		for color, n := range u.Colors {
			for range n {
				u.items = append(u.items, color)
			}
		}
	}
	u.draw(counts, func(n int) {
		Blocks(env, n, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				j := i + s.interval(u.Total-i-1)
				u.items[i], u.items[j] = u.items[j], u.items[i]
				counts[u.items[i]]++
			}
		})
	})
}
