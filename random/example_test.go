package random_test

import (
	"fmt"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

func Example() {
	rng := random.DefaultRNG(42)
	fmt.Println(rng.Random(random.WithSize(3)))
	fmt.Println(rng.Normal([]float64{0, 100}, 2, random.WithSize(2, 2)))
	fmt.Println(rng.Integers(1, 6, np.WithEndpoint(true), np.WithDType(dtype.Uint8), random.WithSize(5)))
	fmt.Println(rng.Float64())
	// Output:
	// [0.77395605 0.43887844 0.85859792]
	// [[  1.88112943  96.09792962]
	//  [ -2.60435901 100.25568081]]
	// [2 4 5 5 4]
	// 0.12811363267554587
}

func ExampleGenerator_Choice() {
	rng := random.DefaultRNG(0)
	fmt.Println(rng.Choice([]string{"a", "b", "c"}, random.WithP([]float64{0.1, 0.3, 0.6}), random.WithSize(5)))
	fmt.Println(rng.Choice(100, random.WithReplace(false), random.WithSize(4)))
	// Output:
	// ['c' 'b' 'a' 'a' 'c']
	// [62 89 49 60]
}

func ExampleGenerator_Shuffle() {
	deck := []int{1, 2, 3, 4, 5}
	random.DefaultRNG(1).Shuffle(np.Wrap(deck))
	fmt.Println(deck)
	// Output: [5 1 2 3 4]
}

func ExampleGenerator_Spawn() {
	for _, child := range random.DefaultRNG(42).Spawn(2) {
		fmt.Println(child.IntN(1000))
	}
	// Output:
	// 497
	// 74
}

func ExampleRandomState() {
	r := random.NewRandomState(0) // np.random.seed(0)
	saved := r.State()
	fmt.Println(r.RandN(3))
	if err := r.SetState(saved); err != nil {
		fmt.Println(err)
	}
	fmt.Println(r.NormFloat64())
	// Output:
	// [1.76405235 0.40015721 0.97873798]
	// 1.764052345967664
}
