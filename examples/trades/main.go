// Trades summarises a day of simulated trades, held in a record array: by symbol, and as
// hourly bars. It is a port of trades.py, and prints the same.
//
//	go run ./examples/trades
package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

// A trade gives the records their dtype, and reads them back.
type trade struct {
	Time   time.Time `np:"time,M8[ms]"`
	Symbol string    `np:"symbol,U4"`
	Price  float64   `np:"price"`
	Size   int32     `np:"size"`
}

func simulate(n int) *np.Array {
	rng, size := random.DefaultRNG(2024), random.WithSize(n)
	trades := np.Zeros(dtype.Of[trade](), n)
	sinceOpen := rng.Integers(0, 23_400_000, size).AsType(dtype.Timedelta64(dtype.Millisecond))
	trades.Set(np.Datetime64("2024-03-15T09:30", "m").Add(sinceOpen), "time")
	trades.SortInPlace(np.WithFieldOrder("time"))
	which := rng.Choice(3, size, random.WithP([]float64{0.5, 0.3, 0.2}))
	trades.Set(np.Take([]string{"ACME", "BOLT", "COG"}, which), "symbol")
	drift := np.Exp(rng.Normal(0, 4e-4, size).CumSum())
	trades.Set(np.Take([]float64{180, 42.5, 9.75}, which).Mul(drift).Round(np.WithDecimals(2)), "price")
	trades.Set(rng.Geometric(0.3, size).Mul(100), "size")
	trades.Field("price").Set(math.NaN(), rng.Random(size).Less(0.01))
	return trades
}

func bySymbol(out io.Writer, trades *np.Array) {
	symbols, group := np.UniqueInverse(trades.Field("symbol"))
	volume := np.BinCount(group, np.WithWeights(trades.Field("size")))
	vwap := np.BinCount(group, np.WithWeights(trades.Field("price").Mul(trades.Field("size")))).Div(volume)
	for i, symbol := range symbols.Rows() {
		price := trades.Field("price").Index(group.Equal(i))
		spread := np.Diff(np.Log(price)).Std(np.WithDDof(1)).Mul(1e4)
		drawdown := np.Subtract(1, price.Div(np.Accumulate(np.OpMaximum, price))).Max()
		fmt.Fprintf(out, "%-4s volume %7.0f  vwap %8.4f  spread %.3f bp  drawdown %.2f%%\n",
			symbol, volume.Index(i), vwap.Index(i), spread, drawdown.Mul(100))
	}
}

func bars(out io.Writer, trades *np.Array) {
	hours := np.UniqueAll(trades.Field("time").AsType(dtype.Datetime64(dtype.Hour)))
	price, first := trades.Field("price"), hours.Indices
	last := np.Append(first.Index(np.From(1)), price.Len()).Sub(1)
	high, low := np.ReduceAt(np.OpMaximum, price, first), np.ReduceAt(np.OpMinimum, price, first)
	fmt.Fprintln(out, hours.Values.Index(0), "to", hours.Values.Index(-1), "(open, high, low, close)")
	fmt.Fprintln(out, np.ColumnStack([]*np.Array{price.Index(first), high, low, price.Index(last)}))
}

func run(out io.Writer) {
	trades := simulate(5000)
	priced := trades.Index(np.IsNaN(trades.Field("price")).Invert())
	fmt.Fprintln(out, trades.Len()-priced.Len(), "trades have no price; sizes:", np.Percentile(priced.Field("size"), []int{50, 90, 99}))
	bySymbol(out, priced)
	bars(out, priced.Index(priced.Field("symbol").Equal("ACME")))
	largest := priced.Field("price").Neg().Mul(priced.Field("size")).ArgSort(np.WithStable()).Index(np.To(3))
	for _, t := range np.Values[trade](priced.Index(largest)) {
		fmt.Fprintf(out, "%s %s %d at %.2f\n", t.Time.Format("2006-01-02T15:04:05.000"), t.Symbol, t.Size, t.Price)
	}
}

func main() { run(os.Stdout) }
