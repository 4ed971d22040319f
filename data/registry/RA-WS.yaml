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
      id: [air leding, sumber air minum]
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
            ménages disposant de l'eau courante, raccordement à l'eau potable,
            raccordés à l'eau potable
          es: cobertura de acueducto, cobertura de agua por red pública,
            viviendas con agua entubada, acceso a agua por red pública, VPH_AGUADV,
            cobertura de agua potable, conexión de agua potable
          pt: domicílios com água da rede geral, agregados com água canalizada,
            atendimento com rede de água, atendimento total de água, atendimento urbano de água
          ar: نسبة الربط بشبكة الماء, نسبة الأسر المتصلة بالشبكة العامة للمياه
          vi: tỷ lệ hộ sử dụng nước máy, tỷ lệ hộ dùng nước máy
          id: persentase rumah tangga dengan air leding, akses air minum perpipaan
      numerator:
        named:
          - en: piped on premises, piped water on premises, tap water within premises,
              piped water inside dwelling or yard, own use faucet community water system,
              piped water, tap water, pipe-borne water
            fr: eau courante, branchement particulier, branchement privé, réseau public
            es: red pública, acueducto, agua entubada en el ámbito de la vivienda, VPH_AGUADV,
              agua entubada, agua por tubería, agua de red
            pt: rede geral, rede geral de distribuição, rede pública, possui ligação à rede geral,
              água canalizada, água encanada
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
        - en: pipe-borne outside dwelling neighbour, pipe-borne outside dwelling but from neighbour,
            pipe-borne outside dwelling at neighbour, piped water on community stand, handpump,
            tubewell, stand pipe, public tap, standpipe, communal tap, community stand, neighbour,
            neighbor, piped to neighbour, neighbour's tap, shared faucet, borehole, tube well,
            hand pump, motor pump, well, spring, rain water, rainwater, tanker, vendor, kiosk,
            bottled water, sachet water, river, stream, pond, lake, dam, canal, no piped water,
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
      id: [pembuangan akhir tinja, IPAL]
    tables:
      topic: [toilets]
      printed:
        - en: sewerage coverage, sewer connection rate, households connected to sewer,
            flush toilet connected to sewerage
          fr: taux de raccordement au réseau d'assainissement, taux de raccordement à l'égout,
            ménages raccordés à l'égout, raccordement à l'assainissement,
            raccordés à l'assainissement
          es: cobertura de alcantarillado, acceso a alcantarillado, viviendas con alcantarillado,
            hogares con desagüe a red pública
          pt: domicílios conectados à rede de esgoto, atendimento com rede de esgoto,
            cobertura da rede de esgotos, atendimento total de esgoto
          ar: نسبة الربط بشبكة التطهير, نسبة الأسر المتصلة بالصرف الصحي, نسبة التغطية بالصرف الصحي
          vi: tỷ lệ hộ đấu nối hệ thống thoát nước
          id: akses air limbah perpipaan, cakupan layanan air limbah terpusat
      numerator:
        named:
          - en: connected to a public sewer, sewer connection
            fr: raccordé au réseau d'égout, raccordés à l'assainissement
            es: conectado a la red pública, con alcantarillado
            pt: rede geral rede pluvial ou fossa ligada à rede, ligado à rede pública de esgoto
            ar: متصل بالشبكة العامة, مرتبط بشبكة التطهير
            vi: đấu nối hệ thống thoát nước
            id: tersambung IPAL
        add: [sewer]
      denominator:
        named: [total, households, homes]
      others: [unsewered_toilets, no_toilet, remainder]
      never:
        - en: improved sanitation, drinking water, treatment plant, network length, schools
          fr: assainissement amélioré, eau de boisson, station d'épuration, linéaire, écoles
          es: saneamiento mejorado, abastecimiento de agua, planta de tratamiento, longitud,
            escuelas
          pt: saneamento melhorado, abastecimento de água, estação de tratamento, extensão, escolas
          ar: صرف صحي محسن, مياه الشرب, محطات المعالجة, أطوال, المدارس
          vi: nước ăn uống, nhà máy xử lý, chiều dài, trường học
          id: sanitasi layak, air minum, panjang, sekolah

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
      id: [tidak ada fasilitas buang air besar]
    tables:
      topic: [toilets]
      printed:
        - en: open defecation rate, households without toilet, households with no toilet facility,
            practising open defecation
          fr: taux de défécation à l'air libre, ménages sans toilettes, ménages sans latrines
          es: hogares sin servicio higiénico, viviendas sin sanitario, viviendas sin excusado,
            defecación al aire libre
          pt: agregados sem latrina, domicílios sem banheiro nem sanitário, fecalismo a céu aberto,
            defecação a céu aberto
          ar: نسبة الأسر بدون مرحاض, التغوط في العراء
          vi: tỷ lệ hộ không có hố xí, tỷ lệ hộ không có nhà tiêu
          id: rumah tangga tanpa fasilitas buang air besar, BABS
      numerator:
        add: [no_toilet]
      denominator:
        named: [total, households, homes]
      others:
        - sewer
        - unsewered_toilets
        - remainder
        - en: flush toilet, WC, water closet, own toilet, separate, shared, with toilet
          fr: chasse d'eau, toilettes privées, toilettes partagées, avec toilettes
          es: inodoro, uso exclusivo, compartido, disponen de excusado
          pt: retrete com autoclismo, retrete sem autoclismo, uso exclusivo, uso comum,
            tinham banheiro
          ar: مرحاض خاص, مرحاض مشترك, بسيفون
          vi: hố xí tự hoại, dùng riêng, dùng chung
          id: sendiri, leher angsa, umum
      never:
        - en: kitchen, bathing facility, washroom, schools
          fr: cuisine, salle de bain, douche, écoles
          es: cocina, ducha, regadera, no tiene drenaje, sin drenaje, sin alcantarillado, escuelas
          pt: cozinha, chuveiro, escolas
          ar: مطبخ, استحمام, المدارس
          vi: nhà bếp, nhà tắm, trường học
          id: dapur, tempat mandi, sekolah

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
      id: [kehilangan air, air tak berekening]
    tables:
      topic:
        - en: water, water balance, water utility
          fr: eau, eau potable
          es: agua, agua potable, acueducto
          pt: água, abastecimento de água
          ar: المياه, الماء
          vi: nước sạch, cấp nước
          id: air minum, air bersih, PDAM
      printed:
        - en: non-revenue water, NRW, unaccounted-for water, UFW, water losses
          fr: eau non facturée, eau non comptabilisée, taux de pertes en eau
          es: agua no contabilizada, agua no facturada, ANC, IANC, ANF, pérdidas de agua
          pt: água não facturada, perdas de faturamento, índice de perdas de faturamento,
            perdas de água, índice de perdas, perdas na distribuição
          ar: فاقد المياه, نسبة الفاقد, المياه غير المحصلة, المياه غير المفوترة
          vi: tỷ lệ thất thoát nước, thất thoát thất thu nước sạch
          id: kehilangan air, tingkat kehilangan air, air tak berekening
      numerator:
        named:
          - en: volume not billed, unbilled volume, volume lost
            fr: volume non facturé, volume perdu
            es: volumen no facturado, volumen perdido
            pt: volume não faturado, volume perdido
            ar: كمية الفاقد, الكمية غير المفوترة
            vi: lượng nước thất thoát
            id: volume air hilang, air susut
      denominator:
        named:
          - en: system input volume, water produced, water supplied, volume produced
            fr: volume mis en distribution, volume produit, production d'eau
            es: volumen producido, agua producida, volumen distribuido
            pt: volume produzido, água produzida, volume distribuído
            ar: المياه المنتجة, كمية المياه المنتجة, الكمية الموزعة
            vi: sản lượng nước sản xuất, lượng nước phát ra
            id: volume produksi, air yang diproduksi, volume distribusi
      others:
        - en: billed consumption, water billed, water sold, volume billed
          fr: volume facturé, volume vendu
          es: volumen facturado, agua facturada
          pt: volume faturado, volume facturado, água facturada
          ar: المياه المباعة, الكمية المفوترة
          vi: nước thương phẩm, lượng nước ghi thu
          id: air terjual, volume air terjual
      never:
        - en: target, benchmark, network efficiency
          fr: objectif, rendement du réseau
          es: meta, eficiencia física
          pt: meta, eficiência da rede
          ar: المستهدف, مردودية الشبكة
          vi: mục tiêu, kế hoạch
          id: target, sasaran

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
      id: [air limbah terolah]
    tables:
      topic:
        - en: wastewater, sewage, sewerage
          fr: eaux usées, assainissement
          es: aguas residuales, aguas servidas
          pt: esgoto, águas residuais
          ar: الصرف الصحي, المياه العادمة, المياه المستعملة
          vi: nước thải
          id: air limbah
      printed:
        - en: share of wastewater treated, percentage of wastewater treated,
            wastewater treatment rate
          fr: taux d'épuration, taux de traitement des eaux usées
          es: porcentaje de aguas residuales tratadas, cobertura de tratamiento de aguas residuales
          pt: índice de tratamento de esgoto, percentagem de águas residuais tratadas
          ar: نسبة معالجة مياه الصرف, نسبة المياه العادمة المعالجة
          vi: tỷ lệ nước thải được xử lý
          id: persentase air limbah terolah
      numerator:
        named:
          - en: treated, volume treated
            fr: traitées, épurées, volume traité
            es: tratadas, volumen tratado, caudal tratado
            pt: tratado, volume de esgoto tratado
            ar: المعالجة, الكمية المعالجة
            vi: được xử lý, lượng nước thải xử lý
            id: terolah, diolah
      denominator:
        named:
          - en: collected, volume collected
            fr: collectées, volume collecté
            es: recolectadas, colectadas, volumen recolectado, caudal colectado
            pt: coletado, volume de esgoto coletado, recolhidas
            ar: المجمعة, الكمية المجمعة
            vi: được thu gom, lượng nước thải thu gom
            id: terkumpul, dikumpulkan
      others:
        - en: untreated, not treated
          fr: non traitées, non épurées
          es: sin tratamiento, no tratadas
          pt: não tratado, sem tratamento
          ar: غير المعالجة
          vi: chưa xử lý, chưa được xử lý
          id: tidak diolah
      never:
        - en: capacity, target, industrial
          fr: capacité, objectif, industrielles
          es: capacidad, meta, industriales
          pt: capacidade, meta, industrial
          ar: الطاقة التصميمية, المستهدف, الصناعي
          vi: công suất, mục tiêu, khu công nghiệp
          id: kapasitas, target, industri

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
      id: [sampah diangkut petugas, pelayanan persampahan]
    tables:
      topic:
        - en: solid waste, refuse, rubbish, garbage, waste disposal
          fr: ordures, ordures ménagères, déchets ménagers, déchets solides
          es: basura, residuos sólidos, desechos sólidos, eliminación de la basura
          pt: lixo, destino do lixo, resíduos sólidos
          ar: القمامة, النفايات, المخلفات الصلبة, النفايات المنزلية
          vi: rác thải, rác sinh hoạt, xử lý rác
          id: sampah, pembuangan sampah
      printed:
        - en: waste collection coverage, households with waste collection,
            refuse collection coverage, weekly refuse removal, weekly refuse disposal,
            refuse removal by local authority, access to refuse removal
          fr: ménages desservis par la collecte des ordures, taux de couverture de la collecte
          es: cobertura de recolección de basura, viviendas con recolección de basura,
            cobertura de aseo, cobertura de recolección
          pt: domicílios com coleta de lixo, cobertura da coleta de lixo,
            cobertura da recolha de lixo, cobertura da coleta, com coleta de lixo
          ar: نسبة الأسر المخدومة بجمع النفايات, نسبة التغطية بجمع القمامة
          vi: tỷ lệ hộ được thu gom rác
          id: cakupan pelayanan persampahan, rumah tangga terlayani pengangkutan sampah
      numerator:
        named:
          - en: collected, collection
            fr: collectées, collecte, ramassage
            es: recolección de basura, servicio de recolección
            pt: coletado, recolhido
            ar: يتم جمعها, خدمة جمع النفايات
            vi: được thu gom, có người đến thu gom
            id: diangkut, terangkut
        add:
          - en: removed by local authority, collected by county government,
              collected by private company, collected by community association,
              collected by municipality, garbage truck, compaction truck, communal container,
              central container, public dump container, central collection point, skip
            fr: ramassage public, ramassage privé, camion de ramassage, camion communal,
              camion privé, bac à ordures, conteneur, charrette, pré-collecte
            es: carro recolector, camión recolector, camión de la basura, contenedor,
              depósito municipal, servicio municipal, servicio privado
            pt: coletado no domicílio por serviço de limpeza, coletado por serviço de limpeza,
              caçamba de serviço de limpeza, recolhido pelas autoridades municipais,
              recolhido por empresa privada, contentor, carro de lixo
            ar: جامع القمامة, شركة نظافة, صندوق القمامة, حاوية, شاحنة جمع النفايات
            vi: xe thu gom, thùng rác công cộng, điểm tập kết rác
            id: diangkut petugas, dibuang ke TPS, bank sampah
      denominator:
        named: [total, households, homes]
      others:
        - remainder
        - en: uncollected, not collected, burnt, burned, burning, buried, burying, dumped,
            open space, public dump open space, communal refuse dump, own refuse dump, compost,
            no rubbish disposal
          fr: non collectées, incinération, brûlées, enfouissement, dépôt sauvage, dépotoir sauvage,
            dans la nature, dans la rue
          es: la queman, quema, la entierran, terreno baldío, la arrojan, la tiran,
            basurero público, río
          pt: não coletado, queimado, enterrado, jogado, deitado, terreno baldio, lixeira, rio
          ar: الحرق, الدفن, إلقاء في الشارع, في الطبيعة, مكب عشوائي
          vi: đốt rác, chôn lấp, vứt bừa bãi, đổ ra sông
          id: dibakar, ditimbun, dibuang ke sungai, dibuang sembarangan, dibuat kompos
      never:
        - en: tonnes, tons, liquid waste, human waste, toilet
          fr: tonnes, eaux usées, toilettes
          es: toneladas, aguas residuales, excretas
          pt: toneladas, esgoto, coleta seletiva
          ar: طن, الصرف الصحي
          vi: số tấn, nước thải
          id: ton, air limbah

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
      id: [sampah terangkut]
    tables:
      numerator:
        raw: waste
        named:
          - en: waste collected, solid waste collected, municipal waste collected, refuse collected,
              tonnage collected
            fr: déchets collectés, ordures collectées, tonnage collecté, déchets ménagers collectés
            es: residuos sólidos recolectados, basura recolectada, toneladas recolectadas,
              residuos recogidos
            pt: resíduos coletados, resíduos sólidos recolhidos, lixo recolhido, massa coletada
            ar: كمية النفايات المجمعة, المخلفات المجمعة, كمية القمامة المرفوعة
            vi: chất thải rắn sinh hoạt được thu gom, khối lượng rác thu gom
            id: sampah terangkut, sampah yang diangkut, sampah terkumpul
      printed:
        - en: waste collected per capita per year
          fr: déchets collectés par habitant et par an
          es: residuos recolectados por habitante al año
          pt: resíduos coletados por habitante por ano
          ar: النفايات المجمعة للفرد سنويا
          vi: rác thu gom bình quân đầu người một năm
          id: sampah terangkut per kapita per tahun
      never:
        - households
        - en: generated, per day, daily, hazardous, industrial, rubble
          fr: produits, par jour, journalier, dangereux, industriels, gravats
          es: generados, por día, diaria, peligrosos, industriales, escombros
          pt: gerados, por dia, diária, perigosos, industriais, entulho
          ar: المتولدة, يوميا, الخطرة, الصناعية, مخلفات البناء
          vi: phát sinh, tấn/ngày, nguy hại, công nghiệp
          id: timbulan, per hari, harian, B3, industri
