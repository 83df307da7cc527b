package main

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/lang/syntax"
)

// separateScriptArguments rewrites a command line that runs a script as "run OURS... -- THE SCRIPT'S...".
// It leaves any other as it is.
func separateScriptArguments(root *cobra.Command, args []string) []string {
	run, _, _ := root.Find([]string{"run"})
	ours, theirs := []string{"run"}, []string{"--"}
	named, script := false, false // whether the command and the script have been seen
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, attached := strings.Cut(strings.TrimPrefix(arg, "--"), "=")
		switch flag := run.Flags().Lookup(name); {
		case arg == "--" && script:
			return slices.Concat(ours, theirs, args[i+1:])
		case flag != nil && strings.HasPrefix(arg, "--") && name != "help":
			if ours = append(ours, arg); !attached && flag.NoOptDefVal == "" && i+1 < len(args) {
				i++
				ours = append(ours, args[i])
			}
		case !script && !named && arg == "run":
			named = true
		case !script && (arg == "-" || !strings.HasPrefix(arg, "-")) && (named || isScript(root, arg)):
			ours, script = append(ours, arg), true
		case !script:
			return args
		case named && (arg == "--help" || arg == "-h"), isBinding(arg, args[i-1] == theirs[len(theirs)-1]):
			ours = append(ours, arg)
		default:
			theirs = append(theirs, arg)
		}
	}
	if !script {
		return args
	}
	return append(ours, theirs...)
}

// isScript reports whether an argument in the place of a command names a script.
func isScript(root *cobra.Command, arg string) bool {
	if slices.ContainsFunc(root.Commands(), func(c *cobra.Command) bool { return c.Name() == arg }) {
		return false
	}
	if info, err := os.Stat(arg); err != nil || !info.Mode().IsRegular() || strings.HasSuffix(arg, ".py") {
		return strings.HasSuffix(arg, ".py") && (err == nil || !isBinding(arg, false))
	}
	f, err := os.Open(arg)
	if err != nil {
		return false
	}
	defer files.Release(f)
	start, _ := io.ReadAll(io.LimitReader(f, 2))
	return string(start) == "#!"
}

// isBinding reports whether arg is NAME=FILE. After an argument of the script's it may be
// the value of that, as in --set rate=0.1, and is one only if the file is there.
func isBinding(arg string, afterTheirs bool) bool {
	name, file, ok := strings.Cut(arg, "=")
	if !ok || !syntax.IsIdentifier(name) {
		return false
	} else if !afterTheirs || file == "-" {
		return true
	}
	archive, _, _ := strings.Cut(file, ":")
	return slices.ContainsFunc([]string{file, archive}, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && (!info.IsDir() || strings.Contains(path, ".zarr"))
	})
}
