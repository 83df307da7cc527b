// Command model sets the main loops of arm64 kernels beside what clang -O3 makes of the same
// work, in cycles as llvm-mca models them. It runs on any machine that has those two tools,
// prints a table, and fails if a loop takes over 1.25 times clang's cycles.
//
// The model has no caches and no mispredicted branches, and LLVM's model of the M1 is that of
// Apple's much older Cyclone. Clang is tuned for each processor, but kept from SVE; our code is the
// same for all. The C is translated from the kernels' IR, so this compares code generators and not
// maths libraries. Neither side's handling of rare arguments is counted.
package main

import (
	"flag"
	"fmt"
	"log"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

const (
	limit      = 1.25
	iterations = 200
)

var (
	processors = []string{"neoverse-n1", "neoverse-v1", "apple-m1"}
	show       = flag.String("show", "", "print both loops of the kernels whose names hold this text")
)

func run(input, tool string, args ...string) string {
	cmd := exec.Command(tool, args...)
	var errors strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &errors
	out, err := cmd.Output()
	if err != nil {
		log.Fatalf("%s: %v\n%s\n%s", tool, err, &errors, input)
	}
	return string(out)
}

// cycles returns what the main loop of an assembly listing takes for each element.
func (c *comparison) cycles(listing, processor string) float64 {
	loop := mainLoop(listing)
	if c.elements(loop) == 0 {
		log.Fatalf("%s: no main loop in\n%s", c.name, listing)
	}
	text := strings.Join(loop, "\n")
	if *show != "" {
		fmt.Printf("%s, %v elements:\n%s\n\n", processor, c.elements(loop), text)
	}
	report := run(text, "llvm-mca", "-mtriple=aarch64", "-mcpu="+processor, fmt.Sprint("-iterations=", iterations))
	total, err := strconv.ParseFloat(regexp.MustCompile(`Total Cycles: +(\d+)`).FindStringSubmatch(report)[1], 64)
	if err != nil {
		log.Fatal(err)
	}
	return total / iterations / c.elements(loop)
}

func main() {
	flag.Parse()
	fmt.Printf("| Kernel | %s |\n|---|%s\n", strings.Join(processors, " | "), strings.Repeat("--:|", len(processors)))
	worst := 0.0
	for _, c := range comparisons() {
		if !strings.Contains(c.name, *show) {
			continue
		}
		row := "| " + c.name + " |"
		for _, processor := range processors {
			compiled := run(c.source, "clang", "--no-default-config", "--target=aarch64-linux-gnu", "-mcpu="+processor+"+nosve",
				"-O3", "-ffp-contract=off", "-fno-math-errno", "-ffreestanding", "-S", "-o-", "-xc", "-")
			ours, theirs := c.cycles(c.listing, processor), c.cycles(compiled, processor)
			row += fmt.Sprintf(" %.2f / %.2f = %.2f |", ours, theirs, ours/theirs)
			worst = max(worst, ours/theirs)
		}
		fmt.Println(row)
	}
	if worst > limit {
		log.Fatalf("a loop takes %.2f times clang's cycles", worst)
	}
}
