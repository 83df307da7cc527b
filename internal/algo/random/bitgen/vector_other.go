//go:build !amd64

package bitgen

func (p *PCG) vectorFill([]uint64) int { return 0 }

func vectorUnits([]float64, bool) int { return 0 }

func vectorTwist(_, _ []uint32) int { return 0 }

func vectorTemper(_, _ []uint32) int { return 0 }
