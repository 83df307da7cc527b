package main

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/internal/cli/chart"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/internal/cli/pyplot"
	"github.com/numjit/numjit/internal/cli/session"
)

func init() { pyplot.Register() }

func newPlotCommand() *cobra.Command {
	var flags session.LoadFlags
	var c chart.Chart
	var output string
	cmd := &cobra.Command{
		Use:   "plot FILE... -o PICTURE",
		Short: "Draw lines, a histogram or a heat map to PNG or SVG",
		Long: "Draw arrays to PNG or SVG. Unless --kind says otherwise, a vector is a line, a table is a\n" +
			"line for each column, and any other matrix is a heat map.\n\n" + session.FilesHelp,
		Example: `  numjit plot ours.npy theirs.npy -o both.png
  numjit plot prices.csv --x day -o prices.svg
  numjit plot model.safetensors:dense.weight --kind hist -o weights.png
  numjit eval 'np.abs(a - b)' a=ours.npy b=theirs.npy -o - | numjit plot - -o error.png`,
		Args: session.Needs(1, session.Unlimited, "one or more files"),
		RunE: func(cmd *cobra.Command, args []string) error {
			extension := strings.ToLower(filepath.Ext(output))
			if extension != ".png" && extension != ".svg" {
				return errors.New("plot needs -o with the name of a .png or .svg file")
			}
			c.Env, c.SVG = session.EnvOf(cmd), extension == ".svg"
			c.Check()
			loader := flags.Loader(cmd)
			var inputs []chart.Series
			for _, spec := range args {
				f := loader.Open(spec)
				defer f.Close()
				inputs = append(inputs, chart.Series{Name: f.Name, Values: f.Values("")})
			}
			if !cmd.Flags().Changed("title") && len(args) == 1 && args[0] != datafile.Standard {
				c.Title = inputs[0].Name
			}
			datafile.Write(cmd.Context(), output, nil, func(w io.Writer) { c.Draw(w, inputs) })
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `PICTURE` to write, .png or .svg")
	cmd.Flags().StringVar(&c.Kind, "kind", "", "line, hist or heat (default: by the shape)")
	cmd.Flags().StringVar(&c.X, "x", "", "the `COLUMN` that holds x, by name or from 0 (default: a column of dates, or the row number)")
	cmd.Flags().IntVar(&c.Bins, "bins", 50, "the most bins of a histogram")
	cmd.Flags().StringVar(&c.Title, "title", "", "the title (default: the file's name)")
	cmd.Flags().StringVar(&c.XLabel, "xlabel", "", "the label of the x axis")
	cmd.Flags().StringVar(&c.YLabel, "ylabel", "", "the label of the y axis")
	cmd.Flags().IntVar(&c.Width, "width", 900, "the width in pixels")
	cmd.Flags().IntVar(&c.Height, "height", 560, "the height in pixels")
	flags.AddTo(cmd)
	return cmd
}
