"""The values of the CSS colours, and matplotlib's colour maps as even samples in hexadecimal."""

NAMED = {
    "aliceblue": "#f0f8ff", "antiquewhite": "#faebd7", "aqua": "#00ffff", "aquamarine": "#7fffd4", "azure": "#f0ffff",
    "beige": "#f5f5dc", "bisque": "#ffe4c4", "black": "#000000", "blanchedalmond": "#ffebcd", "blue": "#0000ff",
    "blueviolet": "#8a2be2", "brown": "#a52a2a", "burlywood": "#deb887", "cadetblue": "#5f9ea0", "chartreuse": "#7fff00",
    "chocolate": "#d2691e", "coral": "#ff7f50", "cornflowerblue": "#6495ed", "cornsilk": "#fff8dc", "crimson": "#dc143c",
    "cyan": "#00ffff", "darkblue": "#00008b", "darkcyan": "#008b8b", "darkgoldenrod": "#b8860b", "darkgray": "#a9a9a9",
    "darkgreen": "#006400", "darkgrey": "#a9a9a9", "darkkhaki": "#bdb76b", "darkmagenta": "#8b008b", "darkolivegreen": "#556b2f",
    "darkorange": "#ff8c00", "darkorchid": "#9932cc", "darkred": "#8b0000", "darksalmon": "#e9967a", "darkseagreen": "#8fbc8f",
    "darkslateblue": "#483d8b", "darkslategray": "#2f4f4f", "darkslategrey": "#2f4f4f", "darkturquoise": "#00ced1", "darkviolet": "#9400d3",
    "deeppink": "#ff1493", "deepskyblue": "#00bfff", "dimgray": "#696969", "dimgrey": "#696969", "dodgerblue": "#1e90ff",
    "firebrick": "#b22222", "floralwhite": "#fffaf0", "forestgreen": "#228b22", "fuchsia": "#ff00ff", "gainsboro": "#dcdcdc",
    "ghostwhite": "#f8f8ff", "gold": "#ffd700", "goldenrod": "#daa520", "gray": "#808080", "green": "#008000",
    "greenyellow": "#adff2f", "grey": "#808080", "honeydew": "#f0fff0", "hotpink": "#ff69b4", "indianred": "#cd5c5c",
    "indigo": "#4b0082", "ivory": "#fffff0", "khaki": "#f0e68c", "lavender": "#e6e6fa", "lavenderblush": "#fff0f5",
    "lawngreen": "#7cfc00", "lemonchiffon": "#fffacd", "lightblue": "#add8e6", "lightcoral": "#f08080", "lightcyan": "#e0ffff",
    "lightgoldenrodyellow": "#fafad2", "lightgray": "#d3d3d3", "lightgreen": "#90ee90", "lightgrey": "#d3d3d3", "lightpink": "#ffb6c1",
    "lightsalmon": "#ffa07a", "lightseagreen": "#20b2aa", "lightskyblue": "#87cefa", "lightslategray": "#778899", "lightslategrey": "#778899",
    "lightsteelblue": "#b0c4de", "lightyellow": "#ffffe0", "lime": "#00ff00", "limegreen": "#32cd32", "linen": "#faf0e6",
    "magenta": "#ff00ff", "maroon": "#800000", "mediumaquamarine": "#66cdaa", "mediumblue": "#0000cd", "mediumorchid": "#ba55d3",
    "mediumpurple": "#9370db", "mediumseagreen": "#3cb371", "mediumslateblue": "#7b68ee", "mediumspringgreen": "#00fa9a", "mediumturquoise": "#48d1cc",
    "mediumvioletred": "#c71585", "midnightblue": "#191970", "mintcream": "#f5fffa", "mistyrose": "#ffe4e1", "moccasin": "#ffe4b5",
    "navajowhite": "#ffdead", "navy": "#000080", "oldlace": "#fdf5e6", "olive": "#808000", "olivedrab": "#6b8e23",
    "orange": "#ffa500", "orangered": "#ff4500", "orchid": "#da70d6", "palegoldenrod": "#eee8aa", "palegreen": "#98fb98",
    "paleturquoise": "#afeeee", "palevioletred": "#db7093", "papayawhip": "#ffefd5", "peachpuff": "#ffdab9", "peru": "#cd853f",
    "pink": "#ffc0cb", "plum": "#dda0dd", "powderblue": "#b0e0e6", "purple": "#800080", "rebeccapurple": "#663399",
    "red": "#ff0000", "rosybrown": "#bc8f8f", "royalblue": "#4169e1", "saddlebrown": "#8b4513", "salmon": "#fa8072",
    "sandybrown": "#f4a460", "seagreen": "#2e8b57", "seashell": "#fff5ee", "sienna": "#a0522d", "silver": "#c0c0c0",
    "skyblue": "#87ceeb", "slateblue": "#6a5acd", "slategray": "#708090", "slategrey": "#708090", "snow": "#fffafa",
    "springgreen": "#00ff7f", "steelblue": "#4682b4", "tan": "#d2b48c", "teal": "#008080", "thistle": "#d8bfd8",
    "tomato": "#ff6347", "turquoise": "#40e0d0", "violet": "#ee82ee", "wheat": "#f5deb3", "white": "#ffffff",
    "whitesmoke": "#f5f5f5", "yellow": "#ffff00", "yellowgreen": "#9acd32",
}

SMOOTH = {
    "viridis": "44015448186a472d7b4240863b528b33638d2c728e26828e21918c1fa08828ae803fbc735ec96284d44baddc30d8e219fde725",
    "plasma": "0d08874c02a17e03a8aa2395cc4778e66c5cf89540fdc527f0f921",
    "inferno": "00000407051b160b392b0b57420a6857106e6a176e7f1e6c932667a82e5fbc3754cc4248dd513aea632af37819f98e09fca50a"
    "fbbe23f6d746f1ef75fcffa4",
    "magma": "000004140e363b0f70641a808c2981b73779de4968f7705cfe9f6dfecf92fcfdbf",
    "cividis": "00224e00285b002e6a0533711a386f273e6e32436d3b496c434e6c4b546c535a6d5a5f6e61656f686a716f70737676767d7c78"
    "8482798c8878938e789b9476a39a74aba072b4a76fbcae6cc4b468cdbb63d5c25edec958e7d150f0d846f9e03afee838",
    "turbo": "30123b3d358b4559cb477bf23e9bfe28bceb19d5cd20eaac46f88479fe59a4fc3cc3f134e1dd37f6c33afea431fb7e21f05b12"
    "dd3d08c32503a112017a0403",
    "jet": "0000800000920000a40000b60000c80000da0000ec0000fe0000ff0010ff0020ff0030ff0040ff0050ff0060ff0070ff0080ff"
    "008fff009fff00afff00bfff00cfff00dffc08efef15ffe221ffd52effc93bffbc48ffaf55ffa262ff956fff887bff7b88ff6f"
    "95ff62a2ff55afff48bcff3bc9ff2ed5ff21e2ff15effe08fcf000ffe100ffd200ffc300ffb500ffa600ff9700ff8800ff7a00"
    "ff6b00ff5c00ff4d00ff3f00ff3000ff2100fe1200ec0400da0000c80000b60000a40000920000800000",
    "gray": "000000ffffff",
    "binary": "ffffff000000",
    "bone": "00000038384e707b8fa8c7c7ffffff",
    "pink": "1e0000321a1a3f25254b2d2d5534345d3a3a6540406d4545744a4a7a4e4e8152528756568c5a5a925e5e9761619c6565a16868"
    "a66b6bab6e6eaf7171b47474b87777bc7a7ac07d7dc3827fc48882c68d85c89387ca988acb9d8ccda28fcfa791d0ab93d2b096"
    "d3b498d5b99ad7bd9cd8c19edac5a0dbc9a3ddcda5ded0a7e0d4a9e1d8abe3dbade4dfafe6e2b1e7e6b2e9e9b5eaeabbececc0"
    "ededc5efefcaf0f0cff1f1d4f3f3d9f4f4ddf6f6e2f7f7e6f8f8eafafaeffbfbf3fcfcf7fefefbffffff",
    "hot": "0b00005e0000b20000ff0700ff5a00ffae00ffff04ffff81ffffff",
    "afmhot": "000000800000ff8000ffff80ffffff",
    "copper": "0000001f140d3f28195e3c267e50339d643fbd784cdc8b59fc9f65ffb372ffc77f",
    "cool": "00ffffff00ff",
    "spring": "ff00ffffff00",
    "summer": "008066ffff66",
    "autumn": "ff0000ffff00",
    "winter": "0000ff00ff80",
    "coolwarm": "3b4cc04a62d35978e36a8cf07b9ff98db0fe9fbeffb0cafcc0d4f5cfdaeadddddde9d5caf2cbb7f6bda3f7ad8ff49a7bee8468"
    "e46d55d75344c63535b40426",
    "bwr": "0000ffffffffff0000",
    "seismic": "00004c0000ffffffffff0000800000",
    "rainbow": "8000ff4062fa00b4ec40ecd480ffb4bfec8effb462ff6232ff0000",
    "hsv": "ff0000ff1800ff2f00ff4700ff5e00ff7600ff8d00ffa500ffbc00ffd400ffeb00f8fc00e4ff00ccff00b5ff009dff0085ff00"
    "6eff0056ff003fff0027ff0010ff0003ff0a00ff1f00ff3700ff4e00ff6600ff7d00ff9500ffac00ffc400ffdc00fff300f3ff"
    "00dcff00c4ff00adff0095ff007eff0066ff004fff0037ff0020ff030bff0f00ff2700ff3f00ff5600ff6e00ff8500ff9d00ff"
    "b400ffcc00ffe300fff800fdff00ecff00d4ff00bdff00a5ff008eff0076ff005fff0047ff002fff0018",
    "twilight": "e2d9e2c4ced495b5c77297c16276ba5e51ad592a8f45135c2f14364a1342741e4f983550b25652c27c63cca389d8c7bee2d9e2",
    "terrain": "3333992255bb1177dd0099ff00b2b200cc6633d67066e07a99eb85ccf58fffff99e6de8bccbe7db29d70997c62805c54997c76"
    "b29d98ccbebbe6deddffffff",
    "ocean": "008000007408006810005c18005020004428003830002c38002040001448000850000458001060001c68002870003478004080"
    "004c8700588f00649700709f007ca71087af2893b7409fbf58abc770b7cf87c3d79fcfdfb7dbe7cfe7efe7f3f7ffffff",
    "cubehelix": "000000150b1d1b1d3b17374d16534c236a3e437731717b32a07949c47a74d483a7d197d3c7b3edc1cff3cae7f0e2f6f0ffffff",
    "gnuplot": "0000002000192d003237004a4000624700784e008e5400a25a00b46001c56501d46a01e16e02ec7302f47703fa7b03fe8004ff"
    "8305fe8706fa8b07f48f08ec9209e1960ad4990cc59c0db49f0fa2a3118ea61378a91562ac184aaf1a32b11d19b42000b72300"
    "ba2600bd2a00bf2d00c23100c43500c73a00ca3e00cc4300cf4800d14d00d35300d65900d85f00db6500dd6c00df7200e17a00"
    "e48100e68900e89100ea9900eca200efab00f1b400f3be00f5c800f7d200f9dd00fbe800fdf300ffff00",
    "gnuplot2": "00000000001000002000003000004000005000006000007000008000008f00009f0000af0000bf0000cf0000df0000ef0000ff"
    "0c00ff1900ff2500ff3200ff3e00ff4b00ff5700ff6400ff7000ff7d00ff8901fe9509f6a211eeae19e6bb21dec729d6d431ce"
    "e039c6ed41bef949b6ff51aeff59a6ff619eff6996ff718eff7887ff807fff8877ff906fff9867ffa05fffa857ffb04fffb847"
    "ffc03fffc837ffd02fffd827ffe01fffe817fff00ffff807ffff06ffff38ffff6affff9bffffcdffffff",
    "gist_heat": "0000001800003000004800006000007800008f0000a70000bf0000d72000ef4000ff6000ff8000ff9f40ffbf80ffdfbfffffff",
    "gist_earth": "00000003004e050274080b750b15750d1e761027771330781538781841791b497a1d517a20587b23607c25667d286d7d2a737e"
    "2d797f30808032827b34847635877137896c398b683b8e633d905e3f925941945443974f45994a4b9b46549e495da04b65a24d"
    "6ea45077a6527ea85385a9548bab5692ad5798af589fb059a5b25bacb45cb3b65db8b65eb9b260bbaf61bdab62bea864c0a565"
    "c3a46dc8a677ccaa80d0ad8ad5b194d9b59edebba7e2c2b3e7c9bfebd1cbf0dad7f4e4e3f9efeffdfbfb",
    "gist_rainbow": "ff0029ff0014ff0200ff1700ff2d00ff4200ff5800ff6d00ff8300ff9800ffae00ffc400ffd900ffef00faff00e4ff00cfff00"
    "b9ff00a4ff008eff0079ff0063ff004eff0038ff0022ff000dff0000ff0900ff1e00ff3300ff4900ff5e00ff7400ff8900ff9f"
    "00ffb400ffc900ffdf00fff400f4ff00dfff00c9ff00b3ff009eff0088ff0072ff005dff0047ff0031ff001cff0006ff1000ff"
    "2500ff3b00ff5100ff6600ff7c00ff9200ffa700ffbd00ffd200ffe800fffe00ffff00ebff00d5ff00bf",
    "nipy_spectral": "0000007700888800990000aa0000dd0077dd0099dd00aaaa00aa8800990000bb0000dd0000ff00bbff00eeee00ffcc00ff9900"
    "ff0000dd0000cc0000cccccc",
    "brg": "0000ffff000000ff00",
    "Greys": "ffffffd9d9d9969696525252000000",
    "Blues": "f7fbffdeebf7c6dbef9ecae16baed64292c62171b508519c08306b",
    "Greens": "f7fcf5e5f5e0c7e9c0a1d99b74c47641ab5d238b45006d2c00441b",
    "Reds": "fff5f0fee0d2fcbba1fc9272fb6a4aef3b2ccb181da50f1567000d",
    "Oranges": "fff5ebfee6cefdd0a2fdae6bfd8d3cf16913d94801a636037f2704",
    "Purples": "fcfbfdefedf5dadaebbcbddc9e9ac8807dba6a51a354278f3f007d",
    "YlOrRd": "ffffccffeda0fed976feb24cfd8d3cfc4e2ae31a1cbd0026800026",
    "YlOrBr": "ffffe5fff7bcfee391fec44ffe9929ec7014cc4c02993404662506",
    "YlGn": "ffffe5f7fcb9d9f0a3addd8e78c67941ab5d238443006837004529",
    "YlGnBu": "ffffd9edf8b1c7e9b47fcdbb41b6c41d91c0225ea8253494081d58",
    "OrRd": "fff7ecfee8c8fdd49efdbb84fc8d59ef6548d7301fb300007f0000",
    "BuGn": "f7fcfde5f5f9ccece699d8c966c2a441ae76238b45006d2c00441b",
    "BuPu": "f7fcfde0ecf4bfd3e69ebcda8c96c68c6bb188419d810f7c4d004b",
    "GnBu": "f7fcf0e0f3dbccebc5a8ddb57bccc44eb3d32b8cbe0868ac084081",
    "PuBu": "fff7fbece7f2d0d1e6a6bddb74a9cf3690c00570b0045a8d023858",
    "PuRd": "f7f4f9e7e1efd4b9dac994c7df65b0e7298ace125698004367001f",
    "RdPu": "fff7f3fde0ddfcc5c0fa9fb5f768a1dd3497ae017e7a017749006a",
    "RdBu": "67001fb2182bd6604df4a582fddbc7f7f7f7d1e5f092c5de4393c32166ac053061",
    "RdGy": "67001fb2182bd6604df4a582fddbc7ffffffe0e0e0bababa8787874d4d4d1a1a1a",
    "RdYlBu": "a50026d73027f46d43fdae61fee090ffffbfe0f3f8abd9e974add14575b4313695",
    "RdYlGn": "a50026d73027f46d43fdae61fee08bffffbfd9ef8ba6d96a66bd631a9850006837",
    "Spectral": "9e0142d53e4ff46d43fdae61fee08bffffbfe6f598abdda466c2a53288bd5e4fa2",
    "PiYG": "8e0152c51b7dde77aef1b6dafde0eff7f7f7e6f5d0b8e1867fbc414d9221276419",
    "PRGn": "40004b762a839970abc2a5cfe7d4e8f7f7f7d9f0d3a6dba05aae611b783700441b",
    "BrBG": "5430058c510abf812ddfc27df6e8c3f5f5f5c7eae580cdc135978f01665e003c30",
    "PuOr": "7f3b08b35806e08214fdb863fee0b6f7f7f7d8daebb2abd28073ac5427882d004b",
    "twilight_shifted": "30143745135c592a8f5e51ad6276ba7297c195b5c7c4ced4e2d9e2d8c7becca389c27c63b25652983550741e4f4a13422f1436",
    "berlin": "9eb0ff79abed519fd33685ad2868861d4b6114303e111a20190c092b0e014112015b1d087d341e9e513fbe6f63df8f89ffadad",
    "managua": "ffcf67d89353b162438139395729494c47815877b56bacdb81e7ff",
    "vanimo": "ffcdfde6a0dccd78bdb2589f923e80692a5b401b3724141e1a15131c20112a37163d551d527227678e327fae479ed56ebefda5",
    "CMRmap": "0000002626804d26bf9a337eff4126e68100e6c01ce6e683ffffff",
    "PuBuGn": "fff7fbece2f0d0d1e6a5bddb66a9cf3590bf028189016b58014636",
    "Wistia": "e4ff7affe81affbd00ffa000fc7f00",
    "flag": "ff0000ffb37effffff85b9ff0009ff000088000000730000fc0000ffa570fffefa93c6ff081cff00009600000b650000f10000"
    "ff9662fffbeea1d1ff132fff0000a4000016570000e60000ff8654fff8e3afdbff1f41ff0000b2000022490000d90000ff7646"
    "fff3d6bce4ff2c53ff0000c000002f3c0000cd0000ff6539ffeccacaecff3965ff0000cd00003c2f0000c00000ff532cffe4bc"
    "d6f3ff4676ff0000d9000049220000b20000ff411fffdbafe3f8ff5486ff0000e6000057160000a40000ff2f13ffd1a1eefbff"
    "6296ff0000f10000650b0000960000ff1c08ffc693fafeff70a5ff0000fc000073000000880000ff0900ffb985ffffff7eb3ff"
    "0000ff0000810000007a0000ff0000ffac77ffffff8cc0ff0313ff00008f0000056c0000f70000ff9d69fffdf49acbff0e26ff"
    "00009d0000115e0000ec0000ff8e5bfffae9a8d6ff1938ff0000ab00001c500000e00000ff7e4dfff5ddb6e0ff264aff0000b9"
    "000029430000d30000ff6d3fffefd0c3e8ff325cff0000c6000035000000",
    "prism": "ff0000ff2100ff8200ffd800e3ff0081ff002be20000917d0030e91a00ff6a00fecb00a3ff001dff0e00ff6f00ffc900f5ff00"
    "95ff003aef0000a3630043d70d00ff5700ffb700b9ff003aff0000ff5b00ffb900fffc00a9ff004bf90006b5470057c40300ff"
    "4600ffa300ceff0056ff0000ff4800ffa700fff100bcff005cff0011c52b006bae000aff3600ff8f00e1f00071ff0000ff3400"
    "ff9500ffe500d0ff006fff001dd50e007e96001df72700ff7c00f1dd008bff0001ff2100ff8200ffd700e3ff0082ff002be300"
    "00917d0030e81900ff6900feca00a3ff001eff0e00ff6f00ffc800f6ff0095ff003bef0000a4620044d70d00ff5700ffb700ba"
    "ff003aff0000ff5b00ffb800fffb00a9ff004bfa0006b5460057c30300ff4600ffa300cfff0056ff0000ff4700ffa700fff100"
    "bdff005dff0011c62a006bad000bff3500ff8f00e1f00071ff0000ff3300ff9400ffe500d0ff006fff001dd50d007f95001df7"
    "2600ff7c00f1dd008bff0001ff2000ff8200ffd700e4ff0082ff0054ff00",
    "gist_ncar": "000080000f6d001d5a002c48003a3500492200580f005816004b37003d59002f7a00229b0014bc0007de000eff002aff0047ff"
    "0063ff007fff009bff00b8ff00c6ff00ceff00d7ff00e0ff00e9ff00f2ff00fbf200ffe500fed800fdcb00fcbd00fbb000faa3"
    "00fa9200fa7d00fb6800fc5400fd3f00fe2a06ff1513fb0020f4002dec0039e50046dd0053d60060ce0068d5006cdb0070e200"
    "74e80078ef007cf50080fc0889ff1092ff189bff20a4ff28adff30b6ff38bfff38c8ff30d2ff28dbff20e4ff18edff10f6fd08"
    "fff800fff300ffee00ffe900ffe400ffdf00ffda00ffd502ffd004ffcb06ffc609ffc10bffbc0dffb20dffa10bff9109ff8107"
    "ff7006ff6004ff5002ff4300ff3900ff3000ff2600ff1d00ff1300ff0a00ff0023ff0047ff006aff008eff00b1ff00d5ff00f8"
    "f107ffe40effd615ffc81cffba22ffac29ff9f33feaa3ffbb64af9c256f7ce62f4da6ef2e67aefec84efee8df0ef97f1f0a0f2"
    "f2a9f4f3b3f5f5bcf6f6c5f7f8cef9f9d8fafae1fbfceafcfdf3fdfef8fe",
    "gist_stern": "0000002502044904086e060c920810b70a14db0c18ff0e1cf51020eb1224e11428d7162ccd1830c31a34b91c38af1e3ca52040"
    "9b224491244887264c7d2850732a54692c585f2e5c5530604b326441346837366c2d3870243a741a3c78103e7c404080424284"
    "44448846468c4848904a4a944c4c984e4e9c5050a05252a45454a85656ac5858b05a5ab45c5cb85e5ebc6060c06262c46464c8"
    "6666cc6868d06a6ad46c6cd86e6edc7070e07272e47474e87676ec7878f07a7af47c7cf87e7efc8080fd8282f48484ec8686e3"
    "8888db8a8ad28c8cca8e8ec19090b99292b09494a896969f9898979a9a8e9c9c869e9e7da0a075a2a26ca4a464a6a65ba8a853"
    "aaaa4aacac42aeae39b0b031b2b228b4b420b6b617b8b80fbaba06bcbc02bebe0ac0c011c2c219c4c420c6c628c8c82fcaca37"
    "cccc3fcece46d0d04ed2d255d4d45dd6d664d8d86cdada73dcdc7bdede82e0e08ae2e292e4e499e6e6a1e8e8a8eaeab0ececb7"
    "eeeebff0f0c6f2f2cef4f4d5f6f6ddf8f8e5fafaecfcfcf4fefefbffffff",
    "gist_gray": "000000ffffff",
    "gist_yarg": "ffffff000000",
}

LISTED = {
    "tab10": "1f77b4ff7f0e2ca02cd627289467bd8c564be377c27f7f7fbcbd2217becf",
    "tab20": "1f77b4aec7e8ff7f0effbb782ca02c98df8ad62728ff98969467bdc5b0d58c564bc49c94e377c2f7b6d27f7f7fc7c7c7bcbd22dbdb8d17becf9edae5",
    "Set1": "e41a1c377eb84daf4a984ea3ff7f00ffff33a65628f781bf999999",
    "Set2": "66c2a5fc8d628da0cbe78ac3a6d854ffd92fe5c494b3b3b3",
    "Set3": "8dd3c7ffffb3bebadafb807280b1d3fdb462b3de69fccde5d9d9d9bc80bdccebc5ffed6f",
    "Paired": "a6cee31f78b4b2df8a33a02cfb9a99e31a1cfdbf6fff7f00cab2d66a3d9affff99b15928",
    "Accent": "7fc97fbeaed4fdc086ffff99386cb0f0027fbf5b17666666",
    "Dark2": "1b9e77d95f027570b3e7298a66a61ee6ab02a6761d666666",
    "Pastel1": "fbb4aeb3cde3ccebc5decbe4fed9a6ffffcce5d8bdfddaecf2f2f2",
    "Pastel2": "b3e2cdfdcdaccbd5e8f4cae4e6f5c9fff2aef1e2cccccccc",
    "tab20b": "393b795254a36b6ecf9c9ede6379398ca252b5cf6bcedb9c8c6d31bd9e39e7ba52e7cb94843c39ad494ad6616be7969c7b4173"
    "a55194ce6dbdde9ed6",
    "tab20c": "3182bd6baed69ecae1c6dbefe6550dfd8d3cfdae6bfdd0a231a35474c476a1d99bc7e9c0756bb19e9ac8bcbddcdadaeb636363"
    "969696bdbdbdd9d9d9",
}
