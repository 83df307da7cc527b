package random

import (
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// WithSize is the shape of the samples. Every distribution takes it.
func WithSize(shape ...int) np.Option { return npcall.Keyword("size", append([]int{}, shape...)) }

// WithP gives Choice the probability of each item.
func WithP(p any) np.Option { return npcall.Keyword("p", p) }

// WithReplace says whether Choice may pick an item twice. By default it may.
func WithReplace(replace bool) np.Option { return npcall.Keyword("replace", replace) }

// WithShuffle says whether a Choice without replacement must come in random order. By default it must.
func WithShuffle(shuffle bool) np.Option { return npcall.Keyword("shuffle", shuffle) }

// WithCheckValid, as "raise", makes MultivariateNormal refuse a covariance that is not positive
// semidefinite. "warn" and "ignore" let it pass.
func WithCheckValid(action string) np.Option { return npcall.Keyword("check_valid", action) }

// WithSpawnKey gives NewSeedSequence its place in a tree of spawned sequences.
func WithSpawnKey(key ...int) np.Option { return npcall.Keyword("spawn_key", key) }

// WithPoolSize is the number of 32-bit words in which NewSeedSequence keeps entropy: 4 or more.
func WithPoolSize(words int) np.Option { return npcall.Keyword("pool_size", words) }

// WithNChildrenSpawned tells NewSeedSequence how many children the sequence has had.
func WithNChildrenSpawned(n int) np.Option { return npcall.Keyword("n_children_spawned", n) }

// WithKey gives Philox its key, in place of a seed: an integer below 2^128, or 2 words.
func WithKey(key any) np.Option { return npcall.Keyword("key", key) }

// WithCounter gives Philox its counter: an integer below 2^256, or 4 words.
func WithCounter(counter any) np.Option { return npcall.Keyword("counter", counter) }
