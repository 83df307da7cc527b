// Package npio moves arrays to and from files: NumPy's .npy and .npz, safetensors,
// raw elements, delimited text, CSV as spreadsheets save it, JSON,
// and memory maps.
//
// Load and Save functions take a path, and their Read and Write twins take a stream.
// A path is used as it is, with no extension added. Saving is atomic: after a failure
// the old file is still whole.
//
// Every function takes np.WithContext, and those with a path take [WithRoot]. They
// return errors and never panic. A missing file matches fs.ErrNotExist, and a malformed
// one [ErrFormat]; in text, a [TextError] gives the place.
package npio
