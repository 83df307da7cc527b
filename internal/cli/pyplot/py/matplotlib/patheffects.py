"""Effects can be named, and are not drawn."""


class AbstractPathEffect:
    def __init__(self, *args, **style):
        pass


Normal = Stroke = withStroke = SimpleLineShadow = SimplePatchShadow = withSimplePatchShadow = TickedStroke = withTickedStroke = AbstractPathEffect
