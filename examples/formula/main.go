// Formula is a web service that evaluates its users' NumPy formulas under limits.
//
//	go run ./examples/formula
//	curl localhost:8080 -d '{"formula": "(x - x.mean()) / x.std()", "arrays": {"x": [1, 2, 6]}}'
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/script"
)

const (
	maxRequest = 1 << 20 // bytes, which also bounds the arrays that it holds
	maxMemory  = 64 << 20
	maxResult  = 1 << 20
)

type request struct {
	Formula string
	Arrays  map[string][]float64
}

type service struct{ timeout time.Duration }

// evaluate grants the formula no files and no output, and its inputs only to read.
func (s service) evaluate(ctx context.Context, req request) (result *np.Array, err error) {
	defer np.Catch(&err)
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	vars := map[string]any{}
	for name, values := range req.Arrays {
		vars[name] = np.Wrap(values)
	}
	value, err := script.Eval(ctx, req.Formula, vars, script.WithMemoryLimit(maxMemory))
	if err != nil {
		return nil, err
	}
	// A list could unfold into far more than the script held, so it is not converted here.
	switch value.(type) {
	case *np.Array, bool, int, float64:
		result = np.AsArray(value)
	default:
		return nil, errors.New("the result must be a number or an array")
	}
	if max(result.NBytes(), result.Size()) > maxResult {
		return nil, fmt.Errorf("the result is larger than %d bytes", maxResult)
	}
	return result, nil
}

func (s service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var req request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&req); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	switch result, err := s.evaluate(r.Context(), req); {
	case errors.Is(err, context.DeadlineExceeded):
		http.Error(w, fmt.Sprint("the formula ran for more than ", s.timeout), http.StatusUnprocessableEntity)
	case err != nil:
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	default:
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(result); err != nil {
			log.Print(err)
		}
	}
}

func main() {
	address := flag.String("address", "localhost:8080", "where to listen")
	timeout := flag.Duration("timeout", time.Second, "how long a formula may run")
	flag.Parse()
	server := http.Server{Addr: *address, Handler: service{*timeout}, ReadTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}
