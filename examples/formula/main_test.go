package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func post(s service, formula string) (status int, body string) {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`{"arrays": {"x": [1, 2, 6]}, "formula": "`+formula+`"}`)))
	return w.Code, w.Body.String()
}

func TestAnswer(t *testing.T) {
	status, body := post(service{time.Minute}, "(x - x.mean()) / (x - 1)")
	if want := `{"dtype":"float64","shape":[3],"data":["-Infinity",-1.0,0.6]}` + "\n"; status != http.StatusOK || body != want {
		t.Error(status, body)
	}
}

func TestLimits(t *testing.T) {
	for formula, want := range map[string]string{
		"x +":                            "SyntaxError",
		"x[0] = 5; x":                    "read-only",
		"np.ones(10**8).copy()":          "MemoryError",
		"f = lambda: f(); f()":           "RecursionError",
		"np.broadcast_to(x, (10**9, 3))": "the result is larger",
		"[x] * 10":                       "a number or an array",
	} {
		if status, body := post(service{time.Minute}, formula); status != http.StatusUnprocessableEntity || !strings.Contains(body, want) {
			t.Errorf("%s: %d %s", formula, status, body)
		}
	}
	if _, body := post(service{20 * time.Millisecond}, `while True: pass\n1`); !strings.Contains(body, "more than 20ms") {
		t.Error(body)
	}
}
