package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/internal/cli/session"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/vm/listing"
	"github.com/numjit/numjit/internal/vm/micronumpy"
)

func newJitcodeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "jitcode",
		Short: "Check, print, draw, run and trace JitCode listings",
		Long:  "JitCode is the register machine that scripts compile to. A listing is the text of one function.",
		Args:  noUnknownCommand,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newCheckListing(), newPrintListing(), newDrawListing(), newRunListing(), newTraceListing(), newCompileListing())
	return cmd
}

func readListing(cmd *cobra.Command, path string) (*listing.Listing, error) {
	text, err := session.ReadText(cmd, path)
	if err != nil {
		return nil, err
	}
	return listing.Parse(path, syntax.Normalize(text))
}

// listingCommand returns a command that prints what describe makes of one listing.
func listingCommand(name, short, example string, describe func(*listing.Listing) (string, error)) *cobra.Command {
	return &cobra.Command{
		Use: name + " FILE", Short: short, Example: "  numjit jitcode " + name + " " + example, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := readListing(cmd, args[0])
			if err != nil {
				return err
			}
			text, err := describe(l)
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
}

func newCheckListing() *cobra.Command {
	var kinds string
	cmd := listingCommand("check", "Look for mistakes in a listing", "collatz.jitcode", func(l *listing.Listing) (string, error) {
		if strings.Trim(kinds, "irf") != "" {
			return "", errors.New("--args takes a letter for each argument: i, r or f")
		}
		return fmt.Sprintf("%s: ok, %s\n", l.Name, l.Summary()), checkDefinitions(l, kinds)
	})
	cmd.Flags().StringVar(&kinds, "args", "", "the kinds of the arguments, such as rri (default: the registers that are read first)")
	return cmd
}

func checkDefinitions(l *listing.Listing, kinds string) error {
	if kinds == "" {
		kinds, _ = micronumpy.Signature(l)
	}
	if kinds != "" {
		return l.CheckArguments(kinds)
	}
	if err := l.CheckDefinitions(); err != nil {
		return fmt.Errorf("%w (if it is one, give their kinds: --args %s)", err, l.Arguments())
	}
	return nil
}

func newPrintListing() *cobra.Command {
	var encoding string
	cmd := listingCommand("print", "Print a listing with its offsets and -live- lines", "collatz.jitcode", func(l *listing.Listing) (string, error) {
		switch encoding {
		case "":
		case listing.Inline.String():
			l.Encode(listing.Inline)
		case listing.SideTable.String():
			l.Encode(listing.SideTable)
		default:
			return "", fmt.Errorf("--encoding must be inline or side-table, not %q", encoding)
		}
		return l.String(), nil
	})
	cmd.Flags().StringVar(&encoding, "encoding", "", "inline or side-table (default: that of the file, or else inline)")
	return cmd
}

func newDrawListing() *cobra.Command {
	return listingCommand("dot", "Draw a listing's control flow for Graphviz", "collatz.jitcode | dot -Tsvg > flow.svg",
		func(l *listing.Listing) (string, error) { return l.Dot(), nil })
}

func newCompileListing() *cobra.Command {
	var function string
	cmd := &cobra.Command{
		Use:     "compile SCRIPT",
		Short:   "Print the listing of a script, and of each function in it",
		Example: "  numjit jitcode compile model.py --function step",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			program, err := compileFile(cmd, args[0])
			if err != nil {
				return err
			}
			var text strings.Builder
			for i, l := range program.Listings() {
				switch {
				case function == "" && i > 0:
					fmt.Fprintf(&text, "\n# %s\n%s", l.Name, l)
				case function == "", function == l.Name && text.Len() == 0:
					text.WriteString(l.String())
				}
			}
			if text.Len() == 0 {
				return fmt.Errorf("%s has no function named %s", args[0], function)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), text.String())
			return err
		},
	}
	cmd.Flags().StringVar(&function, "function", "", "print only this function; the top level is '<module>'")
	return cmd
}
