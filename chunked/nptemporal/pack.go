package nptemporal

import (
	"encoding/binary"
	"fmt"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/base/progress"
	"github.com/numjit/numjit/internal/format/compression"
)

const (
	maxPlanBytes   = 256 << 20
	maxPackedBytes = 1400 << 10 // in base64, this leaves room within a payload of 2 MB
)

// pack returns the length of a plan, and then its compressed text.
func pack(plan []byte) ([]byte, error) {
	packed := compression.Zstd.Encode(binary.AppendUvarint(nil, uint64(len(plan))), plan, 3)
	if len(plan) > maxPlanBytes || len(packed) > maxPackedBytes {
		return nil, fmt.Errorf("the plan takes %s, or %s compressed, which is too much for Temporal's payloads of 2 MB: "+
			"save part of the expression first, or trim the attributes of its arrays", progress.Bytes(int64(len(plan))), progress.Bytes(int64(len(packed))))
	}
	return packed, nil
}

func unpack(packed []byte) ([]byte, error) {
	if size, n := binary.Uvarint(packed); n > 0 && size <= maxPlanBytes {
		plan := make([]byte, size)
		if n, err := compression.Zstd.Decode(plan, packed[n:]); err == nil && n == len(plan) {
			return plan, nil
		}
	}
	return nil, fmt.Errorf("%w: it is damaged", chunked.ErrPlan)
}
