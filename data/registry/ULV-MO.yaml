group: ULV-MO
labels: {en: Mobility and safety, fr: Mobilité et sécurité}
indicators:
  - code: ULV-MO1
    name: public_transport_share
    labels: {en: Commuting by public transport, fr: Part des transports collectifs vers le travail}
    definition: >-
      Employed residents whose main way of getting to work is a bus, minibus, shared taxi, tram,
      train or ferry open to the public, as a share of those who travel to work, from the latest
      census or travel survey. Employers' shuttles, private taxis and motorcycle taxis do not
      count as public transport.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: commuters who mainly use public transport}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0.2, 85]
    standard: ISO 37120 transportation
    terms:
      en: [public transport mode share, means of transport to work]
      fr: [part modale des transports collectifs, mode de transport domicile-travail]
      ar: [وسيلة النقل إلى مكان العمل, حصة النقل العمومي]
      pt: [meio de transporte para o trabalho, uso de transporte público]
      es: [medio de transporte al trabajo, reparto modal]
      vi: [phương tiện đi làm, tỷ lệ đảm nhận của vận tải hành khách công cộng]
      id: [moda transportasi ke tempat kerja, kendaraan umum]
    tables:
      topic:
        - en: travel to work, journey to work, commuting, commuters, transport to work,
            mode of travel
          fr: domicile-travail, mode de transport, moyen de transport, se rendre au travail
          es: traslado al trabajo, medio de transporte, modo de transporte, viajes al trabajo
          pt: deslocamento para o trabalho, meio de transporte, casa-trabalho
          ar: وسيلة النقل إلى العمل, وسيلة التنقل, الذهاب إلى العمل
          vi: phương tiện đi làm, đi lại làm việc
          id: moda transportasi, transportasi ke tempat kerja, komuter
      printed:
        - en: public transport mode share, public transport modal share,
            commuting by public transport
          fr: part modale des transports en commun, part des transports collectifs
          es: participación del transporte público, reparto modal del transporte público
          pt: participação do transporte coletivo, quota do transporte público
          ar: حصة النقل العام, نسبة مستخدمي النقل العمومي
          vi: thị phần vận tải hành khách công cộng, tỷ lệ đi làm bằng phương tiện công cộng
          id: pangsa angkutan umum, persentase pengguna kendaraan umum
      numerator:
        named:
          - en: public transport, public transit
            fr: transport en commun, transports collectifs
            es: transporte público, transporte colectivo
            pt: transporte público, transporte coletivo
            ar: النقل العام, النقل العمومي, مواصلات عامة
            vi: phương tiện công cộng, giao thông công cộng
            id: kendaraan umum, angkutan umum
        add:
          - en: bus, minibus, minibus taxi, shared taxi, matatu, trotro, jeepney, BRT, tram, train,
              metro, ferry
            fr: bus, autobus, minibus, grand taxi, taxi collectif, car rapide, gbaka, tramway,
              train, métro, bac
            es: autobús, bus, camión autobús, combi, colectivo, microbús, metro, metrobús, trolebús,
              tren, tranvía
            pt: ônibus, autocarro, chapa, candongueiro, van, BRT, trem, comboio, metrô, barco
            ar: حافلة, أتوبيس, ميكروباص, سيارة أجرة كبيرة, ترامواي, قطار, مترو
            vi: xe buýt, tàu hỏa, tàu điện, phà
            id: bus, angkot, transjakarta, kereta, KRL, MRT
      denominator:
        named: [total]
        less:
          - en: no travel, works at home, does not travel
            fr: ne se déplace pas, travail à domicile
            es: no se traslada, trabaja en su vivienda
            pt: não se desloca, trabalha em casa
            ar: لا يتنقل, يعمل في المنزل
            vi: làm việc tại nhà
            id: bekerja di rumah
      others:
        - remainder
        - en: walking, on foot, bicycle, motorcycle, car, taxi, motorcycle taxi, company bus,
            company transport, rickshaw
          fr: à pied, vélo, moto, voiture, petit taxi, moto-taxi, transport de l'employeur
          es: a pie, caminando, bicicleta, motocicleta, automóvil, taxi, mototaxi,
            transporte de personal
          pt: a pé, bicicleta, motocicleta, automóvel, táxi, mototáxi, transporte da empresa
          ar: سيرا على الأقدام, دراجة, دراجة نارية, سيارة خاصة, تاكسي, نقل المشغل
          vi: đi bộ, xe đạp, xe máy, ô tô riêng, taxi, xe ôm
          id: jalan kaki, sepeda, sepeda motor, mobil pribadi, ojek, kendaraan dinas
      never:
        - en: school, students, freight
          fr: école, élèves, marchandises
          es: escuela, estudiantes, carga
          pt: escola, estudantes, carga
          ar: المدرسة, الطلاب, البضائع
          vi: đi học, học sinh, hàng hóa
          id: sekolah, pelajar, barang

  - code: ULV-MO2
    name: car_ownership
    labels: {en: Households with a car, fr: Ménages possédant une voiture}
    definition: >-
      Private households that own at least one working car, van or pick-up, as a share of all
      private households, from the latest census or household survey. Motorcycles and counts of
      registered vehicles do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: households that own at least one car}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0.5, 95]
    standard: ISO 37120 transportation
    terms:
      en: [households owning a car, car ownership]
      fr: [ménages possédant une voiture, taux de motorisation des ménages]
      ar: [الأسر التي تمتلك سيارة, امتلاك سيارة خاصة]
      pt: [agregados familiares com carro, posse de carro]
      es: [hogares con automóvil, automóvil o camioneta]
      vi: [hộ có ô tô, tỷ lệ hộ sử dụng ô tô]
      id: [rumah tangga memiliki mobil]
    tables:
      topic: [assets, households, homes]
      printed:
        - en: households with a car, households owning a car, car ownership rate
          fr: ménages possédant une voiture, ménages équipés d'une voiture,
            taux de motorisation des ménages
          es: hogares con automóvil, viviendas con automóvil, hogares con vehículo propio,
            VPH_AUTOM
          pt: domicílios com automóvel, agregados com carro
          ar: نسبة الأسر التي تمتلك سيارة, نسبة امتلاك سيارة خاصة
          vi: tỷ lệ hộ có ô tô
          id: rumah tangga yang memiliki mobil
      numerator:
        named:
          - en: car, motor car, motorcar, car jeep van, car or truck, private car
            fr: voiture, automobile, voiture particulière
            es: automóvil, auto, carro particular, automóvil o camioneta, VPH_AUTOM
            pt: carro, automóvel, viatura
            ar: سيارة, سيارة خاصة, سيارة ملاكي
            vi: ô tô, ôtô, xe hơi
            id: memiliki mobil, mobil pribadi
      denominator:
        named: [households, homes, total]
      others:
        - en: no car, without a car
          fr: sans voiture
          es: sin automóvil, no tiene automóvil
          pt: sem carro, sem automóvel
          ar: بدون سيارة
          vi: không có ô tô
          id: tidak memiliki mobil
      never:
        - en: registered vehicles, travel to work, mode of transport, garbage
          fr: parc automobile, immatriculations, mode de transport, ordures
          es: parque vehicular, matriculados, medio de transporte, basura
          pt: frota, parque automóvel, meio de transporte, lixo, carro-pipa
          ar: المركبات المرخصة, وسيلة النقل, القمامة
          vi: xe đăng ký, phương tiện đi làm
          id: kendaraan terdaftar, moda transportasi, sampah

  - code: ULV-MO3
    name: road_deaths
    labels: {en: Road deaths, fr: Tués sur la route}
    definition: >-
      People killed in road crashes that happened in the city in one calendar year, pedestrians
      included and wherever they lived, as recorded by the police or road safety agency, per
      100,000 census residents.
    unit: deaths per 100000 people
    kind: rate
    formula: 100000 * deaths / people
    raw:
      deaths: {unit: deaths, about: people killed in road crashes in one year}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, 100000]
    band: [0.5, 100]
    note: >-
      Some countries count deaths within 30 days of the crash, and others only those at the scene.
    standard: SDG 3.6.1; ISO 37120 transportation
    terms:
      en: [road traffic deaths, persons killed in road crashes]
      fr: [tués dans les accidents de la circulation, nombre de tués]
      ar: [قتلى حوادث السير, وفيات حوادث الطرق]
      pt: [óbitos por acidentes de viação, vítimas mortais]
      es: [fallecidos en siniestros de tránsito, muertes por accidentes de tránsito]
      vi: [số người chết do tai nạn giao thông, tai nạn giao thông đường bộ]
      id: [korban meninggal kecelakaan lalu lintas]
    tables:
      topic:
        - en: road accidents, road crashes, traffic accidents, road traffic, road safety
          fr: accidents de la circulation, accidents de la route, sécurité routière
          es: accidentes de tránsito, siniestros de tránsito, siniestros viales,
            accidentes de tráfico
          pt: acidentes de viação, acidentes de trânsito, sinistralidade rodoviária
          ar: حوادث السير, حوادث المرور, حوادث الطرق, حوادث السيارات
          vi: tai nạn giao thông
          id: kecelakaan lalu lintas, laka lantas
      printed:
        - en: road deaths per 100000, road traffic death rate
          fr: tués sur la route pour 100000, taux de mortalité routière
          es: tasa de mortalidad por accidentes de tránsito,
            tasa de fallecidos en siniestros viales
          pt: taxa de mortalidade no trânsito, taxa de óbitos por acidentes de trânsito
          ar: معدل وفيات حوادث الطرق
          vi: tỷ suất tử vong do tai nạn giao thông
          id: angka kematian akibat kecelakaan lalu lintas
      numerator:
        raw: deaths
        named: [deaths]
      never: [injured, part_year]

  - code: ULV-MO4
    name: homicide_rate
    labels: {en: Intentional homicides, fr: Homicides volontaires}
    definition: >-
      Victims of intentional homicide in the city recorded by the police in one calendar year, per
      100,000 census residents. Attempts, deaths by negligence, suicides and deaths in armed
      conflict are left out.
    unit: deaths per 100000 people
    kind: rate
    formula: 100000 * victims / people
    raw:
      victims: {unit: deaths, about: victims of intentional homicide in one year}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, 100000]
    band: [0, 200]
    standard: SDG 16.1.1; ISO 37120 safety
    terms:
      en: [intentional homicides, murders]
      fr: [homicides volontaires, meurtres]
      ar: [القتل العمد, جرائم القتل]
      pt: [homicídios voluntários, homicídios dolosos]
      es: [homicidios intencionales, muertes violentas]
      vi: [nạn nhân bị giết, tội phạm giết người]
      id: [pembunuhan]
    tables:
      printed:
        - en: homicide rate, murder rate, homicides per 100000
          fr: taux d'homicide, homicides pour 100000
          es: tasa de homicidios, homicidios por cada 100000
          pt: taxa de homicídios, homicídios por 100 mil
          ar: معدل جرائم القتل, معدل القتل العمد
          vi: tỷ suất giết người
          id: angka pembunuhan, tingkat pembunuhan
      numerator:
        raw: victims
        named:
          - en: homicides, intentional homicide, murder, homicide victims
            fr: homicides, homicides volontaires, meurtres
            es: homicidios, homicidios intencionales, homicidio doloso, asesinatos
            pt: homicídios, homicídio doloso, homicídios voluntários
            ar: القتل العمد, جرائم القتل, ضحايا القتل
            vi: giết người, nạn nhân bị giết
            id: pembunuhan, korban pembunuhan
      never:
        - part_year
        - en: attempted, culpable homicide, negligent, suicide, arrests, convictions
          fr: tentative, involontaire, suicide, arrestations, condamnations
          es: tentativa, culposo, suicidio, detenidos, sentenciados, accidente de tránsito
          pt: tentativa, culposo, involuntário, suicídio, detidos, condenados
          ar: الشروع, القتل الخطأ, انتحار, المحكومين
          vi: chưa đạt, vô ý, tự tử, bị cáo
          id: percobaan, kelalaian, bunuh diri, tersangka
