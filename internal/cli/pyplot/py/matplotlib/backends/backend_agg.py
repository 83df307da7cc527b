"""The canvas of a figure that pyplot does not know."""


def FigureCanvasAgg(figure):
    return figure.canvas


FigureCanvas = FigureCanvasAgg
