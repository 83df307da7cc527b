package vector

func (g *Generator[Op]) mapRow() {
	stages, vector, scalar := g.stages(), g.VectorLanes(), !g.runsTails()
	if stages[0] > vector && g.defersRare() {
		g.deferringStages(stages[0])
	} else if g.mainStage(stages[0]); stages[0] > vector || !scalar || g.streams() {
		g.vectorStage(g.Cols)
	}
	for _, lanes := range stages {
		if scalar && lanes < vector {
			g.Stage(lanes, g.Cols, false, g.RunBody)
		}
	}
}

func (g *Generator[Op]) runsTails() bool { return g.extras != nil && g.extras.RunsTails() }
func (g *Generator[Op]) streams() bool   { return g.extras != nil && g.extras.Streams() }

// vectorStage runs a vector at a time: right up to end, if the target can.
func (g *Generator[Op]) vectorStage(end Reg) {
	if g.Lanes = g.VectorLanes(); g.runsTails() {
		g.extras.PartialStage(end)
	} else {
		g.Stage(g.Lanes, end, false, g.RunBody)
	}
}

func (g *Generator[Op]) mainStage(lanes int) {
	if g.streams() {
		g.extras.StreamRow(lanes)
	} else {
		g.Stage(lanes, g.Cols, true, g.RunBody)
	}
}

// deferringStages emits a main stage without rare regions, and a stage of one vector with
// them. That takes over for a stretch, since rare values tend to come together.
func (g *Generator[Op]) deferringStages(lanes int) {
	const stretch = 8
	again, detour, narrow := g.isa.NewLabel(), g.isa.NewLabel(), g.isa.NewLabel()
	g.Bind(again)
	end := g.general(Mov, g.Cols)
	g.deferRare = func() { g.Jump(NotEqual, detour) }
	g.mainStage(lanes)
	g.deferRare = nil
	g.Jump(Always, narrow)
	g.Bind(detour)
	g.fits(stretch*lanes, end)
	g.isa.Scalar(MovIfLess, end, Temp)
	g.Bind(narrow)
	g.vectorStage(end)
	g.isa.Scalar(Cmp, end, g.Cols)
	g.Jump(NotEqual, again)
}
