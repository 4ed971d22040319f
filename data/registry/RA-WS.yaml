group: RA-WS
labels: {en: "Water, sanitation and waste", fr: "Eau, assainissement et déchets"}
indicators:
  - code: RA-WS1
    name: piped_water_access
    labels: {en: Access to piped water, fr: Accès à l'eau courante}
    definition: >-
      Private households with water piped from a public network into the dwelling, yard or plot,
      as a share of all private households, from the latest census or household survey. Public
      standpipes, a neighbour's tap, wells and tankers do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: households with piped water on the premises}
    tiers: [city, district]
    bounds: [0, 100]
    band: [3, 100]
    standard: SDG 6.1.1 (related); ISO 37120 water
    terms:
      en: [piped water, pipe-borne water, piped into dwelling]
      fr: [eau courante, robinet dans le logement, raccordement au réseau d'eau potable]
      ar: [الماء الجاري, الاتصال بالشبكة العامة للمياه, الربط بشبكة الماء الصالح للشرب]
      pt: [água canalizada, água canalizada dentro de casa]
      es: [agua por red pública, agua por tubería]
      vi: [nước máy, tỷ lệ hộ sử dụng nước máy]
    tables:
      topic:
        - en: water, drinking water, source of water, water supply, water source
          fr: eau, eau de boisson, approvisionnement en eau, eau potable
          es: agua, abastecimiento de agua, procedencia del agua, acueducto
          pt: água, abastecimento de água, fonte de água
          ar: المياه, الماء, مياه الشرب, مصدر المياه
          vi: nguồn nước, nước ăn uống, nước sinh hoạt, nước máy
          id: sumber air, air minum, air bersih
      printed:
        - en: piped water on premises, households with piped water, piped water coverage,
            water connection rate
          fr: taux de branchement à l'eau potable, taux de raccordement au réseau d'eau,
            ménages disposant de l'eau courante
          es: cobertura de acueducto, cobertura de agua por red pública,
            viviendas con agua entubada, acceso a agua por red pública
          pt: domicílios com água da rede geral, agregados com água canalizada,
            atendimento com rede de água
          ar: نسبة الربط بشبكة الماء, نسبة الأسر المتصلة بالشبكة العامة للمياه
          vi: tỷ lệ hộ sử dụng nước máy, tỷ lệ hộ dùng nước máy
          id: persentase rumah tangga dengan air leding, akses air minum perpipaan
      numerator:
        named:
          - en: piped on premises, piped water on premises, tap water within premises,
              piped water inside dwelling or yard, own use faucet community water system
            fr: eau courante, branchement particulier, branchement privé, réseau public
            es: red pública, acueducto, agua entubada en el ámbito de la vivienda, VPH_AGUADV
            pt: rede geral, rede geral de distribuição, rede pública, possui ligação à rede geral
            ar: شبكة عامة, الشبكة العمومية, الشبكة العامة للمياه
            vi: nước máy
            id: leding, ledeng, air leding, PDAM
        add:
          - en: piped into dwelling, piped into yard, piped to yard, piped into plot, piped to plot,
              piped into compound, pipe-borne inside dwelling, pipe-borne outside dwelling,
              piped water inside dwelling, piped water inside yard,
              piped tap water inside the dwelling, piped tap water inside the yard, tap inside,
              tap in yard
            fr: robinet dans le logement, robinet dans la cour, robinet dans la concession,
              robinet dans la parcelle, robinet intérieur, eau courante dans le logement,
              eau courante dans la cour
            es: red pública dentro de la vivienda, red pública fuera de la vivienda,
              tubería dentro de la vivienda, tubería fuera de la vivienda pero dentro,
              cañería dentro de la vivienda, fuera de la vivienda pero dentro del terreno,
              agua entubada dentro de la vivienda, en el patio o terreno
            pt: canalizada dentro de casa, canalizada dentro da casa, canalizada fora de casa,
              canalizada no quintal, torneira dentro de casa, torneira no quintal,
              torneira na residência, torneira do prédio
            ar: حنفية داخل المسكن, حنفية داخل المبنى, صنبور داخل المسكن, أنابيب داخل المسكن,
              أنابيب في الفناء
            vi: nước máy trong nhà, nước máy trong sân, vòi nước máy riêng
            id: leding meteran, leding sampai rumah, perpipaan di dalam rumah, perpipaan di halaman
      denominator:
        named: [total, households, homes]
      others:
        - remainder
        - en: public tap, standpipe, communal tap, community stand, neighbour, neighbor,
            piped to neighbour, neighbour's tap, shared faucet, borehole, tube well, hand pump,
            motor pump, well, spring, rain water, rainwater, tanker, vendor, kiosk, bottled water,
            sachet water, river, stream, pond, lake, dam, canal, no piped water,
            no access to piped water
          fr: borne fontaine, fontaine publique, robinet public, robinet du voisin, forage, pompe,
            puits, source protégée, source non protégée, eau de pluie, camion-citerne,
            vendeur d'eau, eau en bouteille, eau en sachet, rivière, cours d'eau, marigot
          es: pilón, pileta, pila pública, llave pública, llave comunitaria,
            tubería fuera del edificio, no recibe agua por tubería, pozo, camión cisterna,
            carro repartidor, carrotanque, pipa, río, acequia, manantial, vertiente, agua de lluvia,
            vecino, otra vivienda, agua embotellada, VPH_AGUAFV
          pt: fontanário, fontenário, chafariz, torneira pública, casa do vizinho,
            canalizada na casa do vizinho, poço, furo, cacimba, nascente, carro-pipa,
            camião cisterna, água da chuva, rio, lago, lagoa, água mineral, engarrafada,
            não possui ligação à rede geral
          ar: حنفية عمومية, حنفية عامة, سقاية, طلمبة, بئر, آبار, عين, صهريج, مياه الأمطار,
            مياه معبأة, نهر, الجيران
          vi: nước máy công cộng, giếng khoan, giếng đào, nước khe, nước mó, nước mưa, nước mua,
            nước đóng chai, sông hồ
          id: leding eceran, hidran umum, kran umum, sumur bor, pompa, sumur terlindung,
            sumur tak terlindung, mata air, air hujan, air kemasan, air isi ulang, air permukaan,
            sungai
      never:
        - en: improved source, improved water, wastewater, irrigation, consumption, m3, schools
          fr: source améliorée, eaux usées, irrigation, consommation, m3, écoles
          es: fuente mejorada, aguas residuales, desagüe, alcantarillado, riego, consumo facturado,
            m3, escuelas
          pt: fonte melhorada, fonte segura, águas residuais, esgoto, irrigação, m3, escolas
          ar: مصدر محسن, الصرف الصحي, المياه المستعملة, استهلاك, متر مكعب
          vi: hợp vệ sinh, nước thải, tưới tiêu, m3
          id: air minum layak, air limbah, irigasi, m3

  - code: RA-WS2
    name: sewer_connection
    labels: {en: Connection to a sewer, fr: Raccordement à l'égout}
    definition: >-
      Private households whose toilet drains to a public sewer, as a share of all private
      households, from the latest census or household survey. Septic tanks, pits and open drains
      do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: households connected to a public sewer}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0, 100]
    standard: ISO 37120 wastewater
    terms:
      en: [sewer connection, flush to piped sewer, sewerage coverage]
      fr: [réseau public d'assainissement, raccordement à l'égout, évacuation des eaux usées]
      ar: [الشبكة العامة للصرف الصحي, الشبكة العمومية للتطهير]
      pt: [rede de esgotos, ligação à rede de esgotos]
      es: [red pública de alcantarillado, cobertura de alcantarillado]
      vi: [đấu nối hệ thống thoát nước, tỷ lệ hộ đấu nối thoát nước thải]

  - code: RA-WS3
    name: no_toilet_share
    labels: {en: Households without a toilet, fr: Ménages sans toilettes}
    definition: >-
      Private households that use no toilet or latrine of any kind, as a share of all private
      households, from the latest census or household survey. Households that use a shared or
      public toilet do not count as without one.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: households that use no toilet or latrine}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0, 70]
    standard: SDG 6.2.1 (related)
    terms:
      en: [no toilet facility, open defecation]
      fr: [sans toilettes, défécation à l'air libre, dans la nature]
      ar: [لا يوجد مرحاض, بدون مرحاض]
      pt: [sem retrete, sem latrina, fecalismo a céu aberto]
      es: [no tiene servicio higiénico, sin servicio higiénico]
      vi: [không có hố xí, không có nhà tiêu]

  - code: RA-WS4
    name: non_revenue_water
    labels: {en: Non-revenue water, fr: Eau non facturée}
    definition: >-
      Water put into the city's distribution network but not billed, through leaks, theft, meter
      error or free supply, as a share of the volume put in during one year. Network efficiency is
      its complement and is not this figure.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: water supplied to the network but not billed}
    tiers: [city, district]
    bounds: [0, 100]
    band: [3, 80]
    standard: ISO 37120 water
    terms:
      en: [non-revenue water, unaccounted-for water, water losses]
      fr: [eau non facturée, taux de pertes d'eau]
      ar: [نسبة الفاقد من المياه, المياه غير المفوترة]
      pt: [água não facturada, perdas de água]
      es: [agua no contabilizada, agua no facturada]
      vi: [tỷ lệ thất thoát nước sạch, thất thoát thất thu nước]

  - code: RA-WS5
    name: wastewater_treated
    labels: {en: Wastewater treated, fr: Eaux usées épurées}
    definition: >-
      Wastewater that receives at least primary treatment in a plant, as a share of the volume
      that the city's sewers collect in one year. Screening alone before an outfall is not
      treatment, and a plant's design capacity does not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: collected wastewater that is treated}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0, 100]
    standard: SDG 6.3.1 (related); ISO 37120 wastewater
    terms:
      en: [wastewater treated, sewage treatment rate]
      fr: [taux d'épuration, eaux usées traitées]
      ar: [نسبة معالجة المياه العادمة, مياه الصرف الصحي المعالجة]
      pt: [águas residuais tratadas, taxa de tratamento de esgotos]
      es: [aguas residuales tratadas, tratamiento de aguas residuales]
      vi: [tỷ lệ nước thải được xử lý, xử lý nước thải đô thị]

  - code: RA-WS6
    name: waste_collection_coverage
    labels: {en: Household waste collection, fr: Collecte des ordures ménagères}
    definition: >-
      Private households whose refuse is mainly collected by a public or private service, at the
      door or from a communal container, as a share of all private households, from the latest
      census or household survey. Burning, burying and open dumps do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: households served by waste collection}
    tiers: [city, district]
    bounds: [0, 100]
    band: [3, 100]
    standard: SDG 11.6.1 (related); ISO 37120 solid waste
    terms:
      en: [solid waste collected, method of refuse disposal, waste collection coverage]
      fr: [évacuation des ordures ménagères, camion de ramassage, bac à ordures de la commune]
      ar: [التخلص من النفايات المنزلية, جمع القمامة]
      pt: [recolha de lixo, cobertura de recolha de resíduos sólidos]
      es: [recolección de basura, carro recolector]
      vi: [tỷ lệ hộ được thu gom rác, thu gom rác thải sinh hoạt]

  - code: RA-WS7
    name: waste_per_person
    labels:
      en: Municipal waste collected per person
      fr: Déchets municipaux collectés par habitant
    definition: >-
      The mass of household and similar commercial waste collected in the city in one calendar
      year, divided by the census population. Rubble, industrial waste, sludge and estimates of
      waste generated but not collected are left out.
    unit: kg per person per year
    kind: rate
    formula: 1000 * waste / people
    raw:
      waste: {unit: tonnes per year, about: municipal solid waste collected in one year}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city, district]
    bounds: [0, 20000]
    band: [10, 1200]
    standard: ISO 37120 solid waste
    terms:
      en: [municipal solid waste collected, tonnes of waste collected]
      fr: [tonnage de déchets collectés, déchets ménagers et assimilés]
      ar: [كمية النفايات المجمعة, كمية المخلفات البلدية الصلبة]
      pt: [resíduos sólidos recolhidos, toneladas de lixo recolhido]
      es: [residuos sólidos recolectados, toneladas recolectadas]
      vi: [khối lượng chất thải rắn sinh hoạt, chất thải rắn được thu gom]
