package main

import (
	"testing"

	"github.com/numjit/numjit/examples/internal/porttest"
)

func TestPrintsWhatNumPyDoes(t *testing.T) { porttest.Compare(t, "kmeans.py", run) }
